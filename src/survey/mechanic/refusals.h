#pragma once

#include <string>
#include <vector>

#include "apps/apps.h"
#include "mechanic/storage.h"
#include "rook/model/draft.h"

// Why the Mechanic gives up, each with the lines that the user can write instead.
namespace rook::survey {

Error no_app(const Survey& survey);
// `first` is how the first of them would start.
Error several_apps(const std::vector<App>& apps, const model::DraftApp& first);
Error needs_database(const DatabaseServer& server, const std::string& variable,
                     model::DraftApp app);
Error does_not_start(const Error& failure, const model::DraftApp& app, std::size_t tries);

}  // namespace rook::survey
