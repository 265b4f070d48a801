#include "rook/support/secrets.h"

#include <algorithm>
#include <mutex>

#include "disguises.h"
#include "secret_index.h"

namespace rook {
namespace {

// As for base64 in a URL in JSON.
constexpr int most_disguises = 3;

// Base64 is taken off once only, since nearly any word could be some.
std::vector<ByteRange> find_secrets(const SecretIndex& index, std::string_view text, int disguises,
                                    bool may_be_base64) {
  std::vector<ByteRange> found = index.find_in(text);
  if (disguises == 0) return found;
  const auto look_into = [&](const Undisguised& inner, bool may_hold_base64) {
    if (inner.text().empty()) return;
    for (const ByteRange range :
         find_secrets(index, inner.text(), disguises - 1, may_hold_base64)) {
      found.push_back(inner.in_source(range));
    }
  };
  look_into(Undisguised::from_escapes(text), may_be_base64);
  if (may_be_base64) look_into(Undisguised::from_base64(text), false);
  return found;
}

}  // namespace

struct Secrets::State {
  std::mutex mutex;
  SecretIndex index;
};

Secrets::Secrets() : state_(std::make_unique<State>()) {}

Secrets::~Secrets() = default;

void Secrets::add(std::string_view secret) {
  if (secret.size() < min_length) return;
  // A cookie is often escaped already, and the app repeats what it stands for.
  const Undisguised meaning = Undisguised::from_escapes(secret);
  const std::lock_guard lock(state_->mutex);
  state_->index.add(secret);
  if (meaning.text().size() >= min_length) state_->index.add(meaning.text());
}

void Secrets::add_all(const Secrets& other) {
  const std::scoped_lock lock(state_->mutex, other.state_->mutex);
  state_->index.add_all(other.state_->index);
}

std::string Secrets::redact(std::string_view text) const {
  std::unique_lock lock(state_->mutex);
  if (state_->index.empty()) return std::string(text);
  state_->index.sort();
  std::vector<ByteRange> found = find_secrets(state_->index, text, most_disguises, true);
  lock.unlock();

  std::ranges::sort(found, {}, &ByteRange::begin);
  std::string redacted;
  std::size_t done = 0;
  for (const auto& [begin, end] : found) {
    if (begin >= done) redacted.append(text.substr(done, begin - done)).append(mask);
    done = std::max(done, end);
  }
  return redacted.append(text.substr(done));
}

}  // namespace rook
