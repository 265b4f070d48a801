#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "infer/code/listing.h"
#include "infer/text/words.h"

namespace rook::lawmaker::infer {

struct Sentence {
  Phrase words;
  std::string citation;
  std::string status;  // Of the refusal that it explains, as "Not enough stock" does a 409.

  bool is_refusal() const { return !status.empty(); }
  // It holds always, and is no report of a defect.
  bool is_unconditional() const;
  // It says that one of these things may happen: "A balance may go negative".
  bool permits(const Vocabulary& things) const;
};

using Sentences = std::vector<Sentence>;

// `place` is an operation such as "POST /orders", or a property such as "Order.paid".
void add_described(Sentences& sentences, std::string_view place, std::string_view text,
                   const std::string& status = "");
// A sentence that runs over several lines is cited by the first.
void add_remarks(Sentences& sentences, const std::vector<Remark>& remarks);
// The prose of a README, without its tables and code.
void add_notes(Sentences& sentences, const SourceFile& notes);
// The names of tests: `test_a_cancelled_order_is_final`.
void add_test_names(Sentences& sentences, const SourceFile& tests);

}  // namespace rook::lawmaker::infer
