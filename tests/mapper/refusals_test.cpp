#include <catch2/catch.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "rook/value/json.h"
#include "source/sketch.h"
#include "trial/access/credentials.h"
#include "trial/repair/complaints.h"

using namespace rook;
using namespace rook::mapper;

namespace {

// The first complaint, as "path kind details".
std::string first_complaint(const std::string& reply) {
  constexpr std::array kinds{"missing", "unexpected", "shape",         "pattern", "bounds",
                             "choices", "duplicate",  "weak password", "unclear"};
  const trial::Answer answer{.response = {.status = 400, .body = reply},
                             .body = try_parse_json(reply).value_or(Value())};
  const auto complaints =
      trial::read_complaints(answer, {{"unit_price"}, {"name"}, {"from"}, {"items", "0", "qty"}});
  if (complaints.empty()) return "none";
  const trial::Complaint& first = complaints.front();
  std::string text = fmt::format("{} {}", fmt::join(first.path, "."),
                                 kinds.at(static_cast<std::size_t>(first.kind)));
  if (!first.wanted.empty()) text += " " + first.wanted;
  if (first.low) text += (first.excludes_bound ? " >" : " >=") + first.low->to_string();
  if (first.high) text += (first.excludes_bound ? " <" : " <=") + first.high->to_string();
  if (!first.choices.empty()) text += " " + to_json(first.choices);
  return first.place.empty() ? text : text + " in " + first.place;
}

// The fields of a POST whose handler is the file's first `lines` lines.
std::string fields_read_by(const std::string& code, int lines) {
  constexpr std::array types{"", ":object", ":array", ":string", ":integer", ":number", ":boolean"};
  const survey::Survey survey{.routes = {{"POST", "/things", "app", 1, lines}},
                              .sources = {{"app", code}}};
  std::vector<std::string> fields;
  const auto routes = source::sketch_routes(survey);
  for (const source::FieldSketch& field : routes.at(0).fields) {
    fields.push_back(field.name + types.at(static_cast<std::size_t>(field.schema.type)));
  }
  return fmt::format("{}", fmt::join(fields, " "));
}

}  // namespace

TEST_CASE("refusals are read in the shapes that libraries and people give them") {
  const auto [reply, expected] = GENERATE(table<std::string, std::string>({
      {R"({"detail":[{"loc":["query","day"],"msg":"Field required"}]})", "day missing in query"},
      {R"({"detail":[{"loc":["body","items",0,"qty"],"msg":"Input should be greater than 0"}]})",
       "items.0.qty bounds >0"},
      {R"({"detail":[{"loc":["body","name"],"msg":"String should match pattern '^[A-Z]{3}$'"}]})",
       "name pattern ^[A-Z]{3}$"},
      {R"({"detail":[{"loc":["body","name"],"msg":"Extra inputs are not permitted"}]})",
       "name unexpected"},
      {R"({"title":["This field is required."]})", "title missing"},
      {R"({"name":["Ensure this field has no more than 8 characters."]})",
       "name bounds length <=8"},
      {R"({"name":["thing with this name already exists."]})", "name duplicate"},
      {R"({"from":["Date has wrong format. Use one of these formats instead: YYYY-MM-DD."]})",
       "from shape date"},
      {R"({"issues":[{"path":["name"],"message":"Expected number, received string"}]})",
       "name shape number"},
      {R"({"issues":[{"path":["name"],"message":"Invalid option","options":["a","b"]}]})",
       R"(name choices ["a","b"])"},
      {R"({"fieldErrors":{"size":["Required"]}})", "size missing"},
      {R"([{"instancePath":"/items/0","message":"must have required property 'sku'"}])",
       "items.0.sku missing"},
      {R"({"statusCode":400,"error":"Bad Request","message":"body/unit_price must be >= 5"})",
       "unit_price bounds >=5"},
      {R"({"statusCode":400,"message":"body must have required property 'size'"})", "size missing"},
      {R"({"path":"/x","errors":[{"field":"unitPrice","defaultMessage":"must be less than 9"}]})",
       "unit_price bounds <9"},
      {R"({"errors":[{"field":"name","defaultMessage":"size must be between 3 and 10"}]})",
       "name bounds length >=3 <=10"},
      {R"({"message":["property name should not exist"]})", "name unexpected"},
      {R"({"error":"Key: 'In.Size' Error:Field validation for 'Size' failed on the 'required' tag"})",
       "Size missing"},
      {"json: cannot unmarshal string into Go struct field In.unit_price of type int64",
       "unit_price shape integer"},
      {R"({"error":"Missing required fields: size, colour"})", "size missing"},
      {R"({"error":"Unit price must be at least 3"})", "unit_price bounds >=3"},
      {R"({"error":"name must be one of red, green"})", R"(name choices ["red","green"])"},
      {R"({"error":"name must be red or green"})", R"(name choices ["red","green"])"},
      {R"({"error":"The Idempotency-Key header is required"})",
       "Idempotency-Key missing in header"},
      {R"({"error":"expected a number from 2 to 12"})", " bounds >=2 <=12"},
      {"<h1>Give from as a whole number from 8 to 17.</h1>", "from bounds >=8 <=17"},
      {R"({"error":"the order is cancelled"})", " unclear"},
  }));
  CAPTURE(reply);
  CHECK(first_complaint(reply) == expected);
}

TEST_CASE("a handler's fields are found in each language") {
  CHECK(fields_read_by("app.post('/things', (req, res) => {\n"
                       "  const { title, done = false } = req.body;\n"
                       "  save(Number(req.body.price), tagsOf(req));\n"
                       "});\n"
                       "function tagsOf(req) {\n  return req.body['tags'];\n}\n"
                       "function other(req) {\n  return req.body.unrelated;\n}\n",
                       4) == "title done tags price:integer");
  CHECK(fields_read_by("def add():\n  data = request.get_json()\n"
                       "  return save(data.get('title'), float(data['price']))\n",
                       3) == "title price:number");
  CHECK(fields_read_by("def add():\n  units = data.get('units')\n  check(isinstance(units, int))\n",
                       3) == "units:integer");
  CHECK(fields_read_by("func add(w http.ResponseWriter, r *http.Request) {\n\tvar input Thing\n"
                       "\tjson.NewDecoder(r.Body).Decode(&input)\n\tsave(input.Cents)\n}\n"
                       "type Thing struct {\n\tID int `json:\"id\"`\n"
                       "\tCents int64 `json:\"cents\"`\n}\n",
                       5) == "cents:integer");
  CHECK(fields_read_by("func add(w http.ResponseWriter, r *http.Request) {\n\tvar input newThing\n"
                       "\tjson.NewDecoder(r.Body).Decode(&input)\n}\n"
                       "type newThing struct {\n\tCents int64 `json:\"cents\"`\n}\n",
                       4) == "cents:integer");
  CHECK(fields_read_by("Thing add(@Valid @RequestBody NewThing thing) {\n}\n"
                       "public record NewThing(@Size(min = 1) String title, BigDecimal price) {}\n",
                       2) == "title:string price:number");
  CHECK(fields_read_by("def add(request):\n  ThingSerializer(data=request.data)\n"
                       "class ThingSerializer(Serializer):\n"
                       "  count = serializers.IntegerField()\n"
                       "  total = serializers.IntegerField(read_only=True)\n",
                       2) == "count:integer");
  CHECK(fields_read_by("router.post('/things', validate(thingSchema), add);\n"
                       "const thingSchema = z.object({\n  size: z.number().int(),\n});\n",
                       1) == "size:integer");
}

TEST_CASE("the likeliest development password comes first") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"app.py", "ADMIN_PASSWORD = os.environ.get('ADMIN_PASSWORD', 'open-sesame')"},
      {"app.js", "if (body.password !== (process.env.ADMIN_PASSWORD ?? 'open-sesame')) no();"},
      {"seed.js", "addUser('admin@shop.test', 'open-sesame', true);"},
      {"application.properties", "app.admin.password=${ADMIN_PASSWORD:open-sesame}"},
      {"compose.yaml", "      ADMIN_PASSWORD: open-sesame"},
      {"README.md", "Sign in as admin / open-sesame"},
  }));
  CAPTURE(text);
  const survey::Survey survey{.sources = {{name, text}},
                              .tests = {{"test.py", "log_in(password='wrong-one')"}}};
  CHECK(trial::find_credentials(survey, nullptr).passwords.at(0).text == "open-sesame");
}
