#include <catch2/catch.hpp>

#include "common/fake_shop.h"

namespace rook::engine {
namespace {

TEST_CASE("a secret is known in each spelling, and inside a map") {
  test::ShopRig rig;
  rig.context.add_secret(Value::Map{{"access", "s3cr+t/k\"ey"}});
  for (const char* text :
       {R"(s3cr+t/k"ey)", "s3cr%2Bt%2Fk%22ey", R"(s3cr+t/k\"ey)", R"(s3cr+t\/k\"ey)"}) {
    CHECK(rig.context.secrets.redact(text) == "[secret]");
  }
}

}  // namespace
}  // namespace rook::engine
