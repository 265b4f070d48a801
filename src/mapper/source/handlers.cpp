#include <algorithm>

#include "description/words.h"
#include "rook/survey/pattern.h"
#include "source/definitions.h"
#include "source/sketch.h"
#include "trial/clues.h"

namespace rook::mapper::source {
namespace {

using survey::Pattern;
using Type = openapi::Schema::Type;

const std::string name = R"(([A-Za-z_][\w-]*))";
const std::string quoted_name = R"(["'])" + name + R"(["'])";
// What a handler usually calls the request's body.
const std::string body =
    R"((?:\b(?:body|data|payload|json|form|input|POST)|(?:json|get_json|read_?[jJ]son)\([^()]*\)\)?))";

class FieldFinder {
 public:
  FieldFinder(const Definitions& definitions, std::string code)
      : definitions_(definitions), code_(std::move(code)) {}

  std::vector<FieldSketch> find();

 private:
  FieldSketch& add(const std::string& field, const std::string& type_word = "");
  void find_reads();
  void find_destructuring();
  void find_declarations(const std::string& text);
  void find_body_types();
  bool is_tested_as_number(const std::string& field) const;

  const Definitions& definitions_;
  std::string code_;
  std::vector<FieldSketch> fields_;
};

FieldSketch& FieldFinder::add(const std::string& field, const std::string& type_word) {
  auto found = std::ranges::find(fields_, field, &FieldSketch::name);
  if (found == fields_.end()) found = fields_.insert(found, {.name = field});
  if (found->schema.type == Type::unknown) found->schema.type = type_called(type_word);
  return *found;
}

// `int(body["qty"])`, `integer(req.body.seats, 1, 10)`, `numberField(form, "hours", 1, 8)`.
void FieldFinder::find_reads() {
  static const std::string wrapper = R"((?:(\w+)\((?:\w+\.)*)?)";
  static const std::string bounds = R"((?:,\s*(-?\d+),\s*(?:(\d+)\))?)?)";
  static const std::vector<Pattern> reads{
      Pattern(wrapper + body + R"((?:\.get\(|\??\.?\[))" + quoted_name + R"([\])]?)" + bounds),
      Pattern(wrapper + body + R"(\??\.([A-Za-z_]\w*\(?))" + bounds),
      Pattern(R"((\w+)\((?:\w+\.)*)" + body + R"(,\s*)" + quoted_name + bounds),
      Pattern(wrapper + R"(\b(?:PostForm|(?:Post)?FormValue)\()" + quoted_name + bounds),
  };
  static const Pattern in_query(
      wrapper + R"(\b(?:query|args|GET|query_params|searchParams|Query\(\))(?:\.[gG]et\(|\[))" +
      quoted_name + "|" + wrapper + R"(\b(?:req|request)\.query\.(\w+))");
  for (const Pattern& read : reads) {
    for (const auto& match : read.find_all(code_)) {
      if (match[2].ends_with('(') || match[2] == "length") continue;
      openapi::Schema& schema = add(match[2], match[1]).schema;
      if (schema.type != Type::integer && schema.type != Type::number) continue;
      if (!schema.minimum) schema.minimum = Number::parse(match[3]);
      if (!schema.maximum) schema.maximum = Number::parse(match[4]);
    }
  }
  for (const auto& match : in_query.find_all(code_)) {
    add(match[2] + match[4], match[1] + match[3]).is_in_query = true;
  }
}

// `const { title, done = false } = req.body`, and `for key in ("title", "price")`.
void FieldFinder::find_destructuring() {
  static const Pattern names(R"(\{([^{}]*)\}\s*=\s*\(?(?:await )?(?:\w+\.)*)" + body +
                             R"(\s*(?:[;\n|?]|as\b))");
  static const Pattern each(R"((?:^|,)\s*(\w+))");
  static const Pattern list(
      R"((?i)(?:required\w*\s*[=:]|for (?:field|key) in)\s*[\[({]([^\])}]*))");
  static const Pattern listed(quoted_name);
  for (const std::string& inside : names.all(code_)) {
    for (const std::string& field : each.all(inside)) {
      add(field);
    }
  }
  for (const std::string& inside : list.all(code_)) {
    for (const std::string& field : listed.all(inside)) {
      add(field);
    }
  }
}

// The members of a struct, a record, a serializer or a model.
void FieldFinder::find_declarations(const std::string& text) {
  static const Pattern annotation(R"(@\w+(?:\([^()]*\))?)");
  static const Pattern type_first(
      R"re((?m)\w+\s+\*?([\w.\[\]]+)\s+`[^`]*\b(?:json|form):"(\w+)|)re"
      R"((?:private\s+|[(,]\s*)([A-Z]\w*(?:<[\w<>, ]*>)?|int|long|double|boolean)\s+(\w+)\s*(?:;|=|\b))");
  static const Pattern name_first(
      R"((?m)^[ \t]+(?:readonly )?(\w+)(?:[!?]?: *(?:Optional\[)?([\w\[\]]+)[^\n{]*$|)"
      R"( = (?:\w+\.)+(\w*Field|[A-Z]\w+)\((.*)))");
  static const Pattern listed_fields(R"(\bfields = [\[(]([^\])]*))");
  static const Pattern listed(quoted_name);
  const std::string plain = annotation.replace_all(text, "");
  const std::size_t known = fields_.size();
  for (const auto& match : type_first.find_all(plain)) {
    add(match[2] + match[4], match[1] + match[3]);
  }
  if (fields_.size() > known) return;
  for (const auto& match : name_first.find_all(plain)) {
    if (match[4].find("read_only") == std::string::npos) add(match[1], match[2] + match[3]);
  }
  for (const std::string& field : listed.all(listed_fields.first(plain).value_or(""))) {
    add(field);
  }
}

void FieldFinder::find_body_types() {
  static const Pattern typed_body(
      R"(@RequestBody\s+(?:@\w+\s+|final )*(\w+)|@Body\(\)\s*\w+:\s*(\w+)|)"
      R"(\b(?:body|data|payload):\s*([A-Z]\w+)|(\w+(?:Serializer|Form))\(|serializer_class = (\w+))");
  static const Pattern decodes(
      R"((?:Decode|Bind\w*|BodyParser|Unmarshal|\w*(?:JSON|decode))\(.*&(\w+))");
  static const Pattern validator(
      R"((\w+):\s*(?:(?:z|Joi|yup)\.(?:coerce\.)?|\{\s*type:\s*["'])(\w+)(.*))");
  for (const std::string& type : typed_body.all(code_)) {
    find_declarations(definitions_.type_named(type));
  }
  if (const auto variable = decodes.first(code_)) {
    const Pattern declared("var " + *variable + R"( (?:(struct \{[^}]*\})|(?:\w+\.)?(\w+))|\b)" +
                           *variable + R"( := (?:(struct \{[^}]*\})|&?(?:\w+\.)?(\w+)\{))");
    const std::string type = declared.first(code_).value_or("");
    find_declarations(type.starts_with("struct ") ? type : definitions_.type_named(type));
  }
  for (const auto& match : validator.find_all(code_)) {
    const bool is_whole = match[3].find(".int") != std::string::npos;
    if (match[2] != "object") add(match[1], is_whole ? "int" : match[2]);
  }
}

// `Number.isInteger(units)`, `isinstance(units, int)`, `typeof units !== 'number'`, `units < 1`.
bool FieldFinder::is_tested_as_number(const std::string& field) const {
  const std::string it = R"(\b)" + field + R"(\b["'\])]*)";
  const std::string holder = R"(\([\w.]*(?:[\[(]["'])?)";
  const Pattern test("is(?:Safe)?(?:Integer|Finite|NaN)" + holder + it + "|isinstance" + holder +
                     it + R"(, \(?(?:int|float)\b|)" + it +
                     R"((?: [!=]==? ["']number| [<>]=? -?\d))");
  return test.occurs_in(code_);
}

std::vector<FieldSketch> FieldFinder::find() {
  find_body_types();
  const bool has_type = !fields_.empty();
  const std::vector<FieldSketch> declared = fields_;
  find_destructuring();
  find_reads();
  // Beside a type, `body.Price` is the member, and not the name on the wire.
  std::erase_if(fields_, [&](const FieldSketch& field) {
    const bool is_declared = std::ranges::count(declared, field.name, &FieldSketch::name) > 0;
    return has_type && !is_declared && !field.is_in_query;
  });
  // The app fills these in itself.
  std::erase_if(fields_, [&](const FieldSketch& field) {
    return has_type && is_among(snake_case(field.name), "id created_at updated_at");
  });
  for (FieldSketch& field : fields_) {
    if (field.schema.type == Type::unknown && is_tested_as_number(field.name))
      field.schema.type = Type::integer;
  }
  return fields_;
}

}  // namespace

Type type_called(const std::string& word) {
  if (word.starts_with("[]") || word.ends_with("[]")) return Type::array;
  static const Pattern whole(R"(^u?int\d*$)");
  const Words words = words_of(word);
  if (has_any(words, "list array set")) return Type::array;
  if (has_any(words, "int integer long atoi whole") || whole.occurs_in(word)) return Type::integer;
  if (has_any(words, "float float32 float64 double decimal")) return Type::number;
  // A whole number is also a good guess for what may have a fraction.
  if (has_any(words, "number num")) return Type::integer;
  if (has_any(words, "bool boolean")) return Type::boolean;
  return has_any(words, "str string text char") ? Type::string : Type::unknown;
}

std::vector<RouteSketch> sketch_routes(const survey::Survey& survey) {
  static const Pattern reads_form(
      R"(\bform(?:\.get\(|\[|, ["'])|\.POST\b|FormValue\(|PostForm\(|Form\(request|= Form\()");
  const Definitions definitions(survey);
  std::vector<RouteSketch> routes;
  for (const survey::Route& route : survey.routes) {
    RouteSketch& sketch = routes.emplace_back(RouteSketch{route.method, route.path});
    if (route.method == "GET" || route.method == "DELETE") continue;
    const std::string code = definitions.code_behind(route);
    sketch.takes_form = reads_form.occurs_in(code);
    sketch.takes_idempotency_key = has_any(words_of(code), "idempotencykey");
    sketch.fields = FieldFinder(definitions, code).find();
    for (FieldSketch& field : sketch.fields) {
      if (field.schema.type != Type::unknown && field.schema.type != Type::string) continue;
      const auto words = trial::words_compared_with({{route.file, code}}, field.name);
      if (words.size() > 1) field.schema.choices.assign(words.begin(), words.end());
    }
  }
  return routes;
}

}  // namespace rook::mapper::source
