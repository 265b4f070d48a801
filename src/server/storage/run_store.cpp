#include "storage/run_store.h"

#include "rook/support/tokens.h"
#include "rook/value/json.h"
#include "wire/fields.h"

namespace rook::server {
namespace {

std::optional<std::string> text_in(const Value& cell) {
  return cell.is_null() ? std::nullopt : std::optional(cell.as_text());
}

Value json_in(const Value& cell) {
  return cell.is_null() ? cell : parse_json({"the database", cell.as_text()});
}

std::vector<FindingSummary> findings_in(const Value& cell) {
  std::vector<FindingSummary> findings;
  const Value rows = json_in(cell);
  for (const Value& finding : rows.as_list()) {
    const Value::List& row = finding.as_list();
    findings.push_back({row[0].as_text(), row[1].as_text(), row[2] == 1, row[3] == 1});
  }
  return findings;
}

}  // namespace

void RunStore::add(const Run& run) {
  database_.run(
      "INSERT INTO runs (id, owner, state, example, folder, replayed_run, replayed_cx, created_at) "
      "VALUES (?, ?, 'queued', ?, ?, ?, ?, ?)",
      {run.id, run.owner, or_null(run.example), run.folder.string(), or_null(run.replayed_run),
       or_null(run.replayed_cx), run.created_at});
}

std::vector<Run> RunStore::select(const std::string& condition, const Database::Row& parameters) {
  const std::string sql = R"(
    SELECT id, owner, example, folder, replayed_run, replayed_cx, created_at, state, ended_at,
           exit_code, error, question,
           (SELECT json_group_array(json_array(cx_id, rule_id,
                     (run, cx_id, 'test') IN (SELECT run, cx_id, kind FROM files),
                     (run, cx_id, 'patch') IN (SELECT run, cx_id, kind FROM files)))
            FROM findings WHERE run = runs.id)
    FROM runs WHERE )";
  std::vector<Run> runs;
  for (const Database::Row& row : database_.run(sql + condition, parameters)) {
    runs.push_back({.id = row[0].as_text(),
                    .owner = row[1].as_text(),
                    .example = text_in(row[2]),
                    .folder = row[3].as_text(),
                    .replayed_run = text_in(row[4]),
                    .replayed_cx = text_in(row[5]),
                    .created_at = row[6].as_text(),
                    .state = row[7].as_text(),
                    .ended_at = text_in(row[8]),
                    .exit_code = row[9],
                    .error = json_in(row[10]),
                    .question = json_in(row[11]),
                    .findings = findings_in(row[12])});
  }
  return runs;
}

std::optional<Run> RunStore::find(const std::string& owner, const std::string& id) {
  const auto runs = select("id = ? AND owner = ?", {id, owner});
  return runs.empty() ? std::nullopt : std::optional(runs.front());
}

std::vector<Run> RunStore::list(const std::string& owner, std::int64_t limit,
                                const std::string& before) {
  return select(
      "owner = ?1 AND (?2 = '' OR number < (SELECT number FROM runs WHERE id = ?2 AND owner = ?1)) "
      "ORDER BY number DESC LIMIT ?3",
      {owner, before, limit});
}

std::optional<Value> RunStore::report(const std::string& run_id) {
  const auto rows = database_.run(
      "SELECT json FROM events WHERE run = ?1 AND id = (SELECT report_event FROM runs WHERE id = "
      "?1)",
      {run_id});
  if (rows.empty()) return std::nullopt;
  return Fields(json_in(rows[0][0])).object("report").value();
}

std::optional<Value> RunStore::counterexample(const std::string& run_id, const std::string& cx_id) {
  const auto rows = database_.run("SELECT counterexample FROM findings WHERE run = ? AND cx_id = ?",
                                  {run_id, cx_id});
  return rows.empty() ? std::nullopt : std::optional(json_in(rows[0][0]));
}

std::optional<StoredFile> RunStore::file(const std::string& run_id, const std::string& cx_id,
                                         const std::string& kind) {
  const auto rows =
      database_.run("SELECT name, base64 FROM files WHERE run = ? AND cx_id = ? AND kind = ?",
                    {run_id, cx_id, kind});
  if (rows.empty()) return std::nullopt;
  return StoredFile{rows[0][0].as_text(), from_base64url(rows[0][1].as_text()).value()};
}

}  // namespace rook::server
