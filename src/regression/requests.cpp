#include "requests.h"

#include "translator.h"

namespace rook::regression {
namespace {

// A map where one can hold the names, in their order; otherwise a list of pairs.
template <typename Item, typename Write>
Code write_named(Language& language, Translator& translator,
                 const model::TemplateNamed<Item>& items, Write write_item) {
  Entries entries;
  Codes pairs;
  for (const auto& [name, item] : items) {
    const Code key = translator.interpolate(name, "text");
    const Code value = write_item(item);
    pairs.push_back(language.pair(key, value));
    if (is_constant(name) && language.keeps_order_of(name.source())) {
      entries.emplace_back(name.source(), value);
    }
  }
  return entries.size() == pairs.size() ? language.map(entries) : Language::list(pairs);
}

template <typename Template>
Code write_map(Language& language, Translator& translator,
               const model::TemplateNamed<Template>& pairs) {
  return write_named(language, translator, pairs,
                     [&](const Template& value) { return translator.translate(value); });
}

Code write_fields(Language& language, Translator& translator,
                  const model::Named<expr::Expression>& fields) {
  Entries entries;
  for (const auto& [name, expression] : fields) {
    entries.emplace_back(name, translator.translate(expression.root()).code);
  }
  return language.map(entries);
}

Code write_formula(Language& language, const model::Named<expr::Expression>& fields) {
  Translator translator(language);
  const Code body = write_fields(language, translator, fields);
  return language.formula(translator.free_names(), body);
}

Code write_formula(Language& language, const expr::Expression& expression) {
  Translator translator(language);
  const Code body = translator.translate(expression.root()).code;
  return language.formula(translator.free_names(), body);
}

Code write_part(Language& language, Translator& translator, const model::MultipartField& field) {
  const Code content = translator.translate(field.content);
  Entries details;
  if (field.filename) {
    details.emplace_back("filename", translator.interpolate(*field.filename, "text"));
  }
  if (field.content_type) {
    details.emplace_back("content_type", translator.interpolate(*field.content_type, "text"));
  }
  return details.empty() ? content : language.instance_of("Upload", {content}, details);
}

Code write_multipart(Language& language, Translator& translator,
                     const model::TemplateNamed<model::MultipartField>& fields) {
  return write_named(language, translator, fields, [&](const model::MultipartField& field) {
    return write_part(language, translator, field);
  });
}

Entries write_body(Language& language, Translator& translator, const model::Request& request) {
  using BodyKind = model::Request::BodyKind;
  switch (request.body_kind) {
    case BodyKind::json:
      return {{"json", translator.translate(request.json)}};
    case BodyKind::form:
      return {{"form", write_map(language, translator, request.form)}};
    case BodyKind::multipart:
      return {{"multipart", write_multipart(language, translator, request.multipart)}};
    case BodyKind::text:
      return {{"body", translator.translate(request.text)}};
    case BodyKind::none:
      break;
  }
  return {};
}

// `on_reply` holds what is done with the response.
Formula write_request(Language& language, const model::Request& request, const Entries& on_reply) {
  Translator translator(language);
  const Code target = request.target.is_single_expression()
                          ? language.instance_of("Link", {translator.translate(request.target)}, {})
                          : translator.interpolate(request.target, "path");
  Entries parts;
  if (!request.query.empty()) {
    parts.emplace_back("query", write_map(language, translator, request.query));
  }
  if (!request.headers.empty()) {
    parts.emplace_back("headers", write_map(language, translator, request.headers));
  }
  const Entries body = write_body(language, translator, request);
  parts.insert(parts.end(), body.begin(), body.end());
  if (request.ok) parts.emplace_back("ok", write_formula(language, *request.ok));
  parts.insert(parts.end(), on_reply.begin(), on_reply.end());
  return {translator.free_names(),
          language.request({Language::text(request.method), target}, parts)};
}

}  // namespace

Formula write_request(Language& language, const model::Request& request) {
  return write_request(language, request, {});
}

Formula write_request(Language& language, const model::SetupRequest& setup) {
  if (setup.capture.empty()) return write_request(language, setup.request);
  return write_request(language, setup.request,
                       {{"capture", write_formula(language, setup.capture)}});
}

Formula write_request(Language& language, const model::Action& action) {
  if (action.captures.empty()) return write_request(language, action.request);
  Translator translator(language);
  Entries types;
  for (const model::Capture& capture : action.captures) {
    types.emplace_back(capture.type, write_fields(language, translator, capture.fields));
  }
  const Code capture = language.formula(translator.free_names(), language.map(types));
  return write_request(language, action.request, {{"capture", capture}});
}

Formula write_request(Language& language, const model::ReaderRequest& reader) {
  Entries on_reply;
  if (reader.select) {
    on_reply.emplace_back("select", write_formula(language, *reader.select));
  } else if (reader.fields) {
    on_reply.emplace_back("select", write_formula(language, *reader.fields));
  }
  return write_request(language, reader.request, on_reply);
}

Formula write_headers(Language& language, const model::TemplateNamed<expr::Template>& headers) {
  Translator translator(language);
  const Code body = write_map(language, translator, headers);
  return {translator.free_names(), body};
}

}  // namespace rook::regression
