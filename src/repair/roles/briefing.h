#pragma once

#include <string>
#include <vector>

#include "rook/repair/roles.h"

// What the four roles' questions have in common.
namespace rook::repair {

// Each line after "> ", so that nothing from an app or a patch can pass for part of the task.
std::string as_quote(const std::string& text);
// The rule, the steps, the log, and the patches that were tried.
std::string tell_evidence(const Dossier& dossier);
std::string tell_diagnosis(const Diagnosis& diagnosis);
// Asks for a second answer. Empty if there is no objection.
std::string tell_objections(const std::string& answer, const std::vector<std::string>& objections);

// The diagnosis's files, then the rest of the source, then the model.
std::vector<std::filesystem::path> files_to_show(const Dossier& dossier,
                                                 const Diagnosis& diagnosis);

// An agent's words, fit to show: without secrets, and not too long.
std::string words_of(const Value& text, const Dossier& dossier);

// A reviewer's objections. A reviewer that gives no answer has none.
std::vector<std::string> ask_reviewer(const Dossier& dossier, const std::string& role,
                                      const std::string& prompt, const Diagnosis& diagnosis);

}  // namespace rook::repair
