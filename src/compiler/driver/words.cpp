#include "compiler/driver/words.h"

#include <algorithm>
#include <cctype>
#include <optional>

namespace vulcu::driver {
namespace {

bool isOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

Words splitAtCommas(std::string_view text, bool nests) {
  Words items(1);
  int depth = 0;
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\' && i + 1 < text.size()) {
      if (text[++i] != ',') items.back() += c;
      items.back() += text[i];
      continue;
    }
    if (c == ',' && depth == 0 && quote == 0) {
      items.emplace_back();
      continue;
    }
    items.back() += c;
    if (!nests) continue;
    if (quote != 0) {
      if (c == quote) quote = 0;
    } else if (isOneOf(c, "\"'")) {
      quote = c;
    } else if (isOneOf(c, "([{")) {
      ++depth;
    } else if (isOneOf(c, ")]}") && depth > 0) {
      --depth;
    }
  }
  std::erase(items, "");
  return items;
}

Result<Words> tokenize(std::string_view text, bool commasSeparate) {
  Words words;
  std::optional<std::string> word;
  const auto add = [&](std::string_view part) { (word ? *word : word.emplace()) += part; };
  const auto finish = [&] {
    if (word) words.push_back(std::move(*word));
    word.reset();
  };
  const auto commaEndsWord = [&] {
    return commasSeparate && !startsWithAny(word.value_or("") + ',', {"-Wl,", "-Wa,", "-Wp,"});
  };
  char quote = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    const std::string_view rest = text.substr(i + 1);
    if (c == '\\' && quote != '\'' && !rest.empty()) {
      if (startsWithAny(rest, {"\n", "\r\n"})) {
        i += rest[0] == '\r' ? 2 : 1;
      } else if (quote == 0 || isOneOf(rest[0], "\"\\$`")) {
        add(text.substr(++i, 1));
      } else {
        add("\\");
      }
    } else if (quote != 0 ? c == quote : isOneOf(c, "\"'")) {
      quote = quote != 0 ? '\0' : c;
      add("");
    } else if (quote == 0 && (isOneOf(c, " \t\r\n\f\v") || (c == ',' && commaEndsWord()))) {
      finish();
    } else {
      add(text.substr(i, 1));
    }
  }
  if (quote != 0) return Error{std::string("a ") + quote + " quote is not closed"};
  finish();
  return words;
}

}  // namespace

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

bool isAmong(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::ranges::find(choices, word) != choices.end();
}

bool startsWithAny(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

Words splitList(std::string_view text) { return splitAtCommas(text, false); }

Words splitMacros(std::string_view text) { return splitAtCommas(text, true); }

Result<Words> splitWords(std::string_view text) { return tokenize(text, false); }

Result<Words> splitForwarded(std::string_view text) { return tokenize(text, true); }

std::string quoteWords(const Words& words) {
  const auto isPlain = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || isOneOf(c, "-_+=/.,:@%");
  };
  std::string line;
  for (const std::string& word : words) {
    if (!line.empty()) line += ' ';
    if (!word.empty() && std::ranges::all_of(word, isPlain)) {
      line += word;
      continue;
    }
    line += '\'';
    for (const char c : word) line += c == '\'' ? std::string("'\\''") : std::string(1, c);
    line += '\'';
  }
  return line;
}

}  // namespace vulcu::driver
