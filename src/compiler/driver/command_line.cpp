#include "compiler/driver/command_line.h"

#include <algorithm>
#include <filesystem>

#include "compiler/driver/files.h"
#include "compiler/driver/option_table.h"

namespace vulcu::driver {
namespace {

constexpr int kMaxOptionsFileDepth = 15;

struct Match {
  const Flag* flag = nullptr;
  std::optional<std::string> value;  // if it is in the same word
};

std::string_view nameOf(std::string_view word) {
  word.remove_prefix(word.starts_with("--") ? 2 : 1);
  return word.substr(0, word.find('='));
}

Match matchFlag(const std::string& word) {
  if (const Flag* flag = findFlag(nameOf(word))) {
    const size_t equals = word.find('=');
    if (equals == std::string::npos) return {flag};
    return {flag, word.substr(equals + 1)};
  }
  if (!whyUnsupported(nameOf(word)).empty()) return {};
  for (const std::string_view joined : {"-I", "-D", "-U", "-L", "-l", "-O", "-isystem"}) {
    if (word.starts_with(joined)) return {findFlag(joined.substr(1)), word.substr(joined.size())};
  }
  if (word.starts_with("-t") && word.find_first_not_of("0123456789", 2) == std::string::npos) {
    return {findFlag("t"), word.substr(2)};
  }
  return {};
}

bool areChoices(const Flag& flag, const Words& items) {
  const std::string choices = "|" + std::string(flag.values) + "|";
  return !items.empty() && std::ranges::all_of(items, [&](const std::string& item) {
    return item.find('|') == std::string::npos && choices.find("|" + item + "|") != std::string::npos;
  });
}

Result<Words> itemsOf(const Flag& flag, const std::string& value) {
  switch (flag.takes) {
    case Takes::kList:
    case Takes::kChoices:
    case Takes::kOptionalChoice:
      return splitList(value);
    case Takes::kMacros:
      return splitMacros(value);
    case Takes::kForwarded:
      return splitForwarded(value);
    default:
      return Words{value};
  }
}

std::optional<Language> languageByName(const std::string& path) {
  const std::filesystem::path name = std::filesystem::path(path).filename();
  const std::string extension = name.extension();
  if (extension == ".cu") return Language::kCuda;
  if (extension == ".c") return Language::kC;
  if (isAmong(extension, {".cpp", ".cc", ".cxx", ".c++", ".C"})) return Language::kCxx;
  const bool isVersionedLibrary = name.string().find(".so.") != std::string::npos;
  if (isAmong(extension, {".o", ".obj", ".a", ".so"}) || isVersionedLibrary) return Language::kLinkerInput;
  return std::nullopt;
}

class Parser {
 public:
  Status read(const Words& words, int depth) {
    for (size_t i = 0; i < words.size(); ++i) {
      const std::string& word = words[i];
      if (word.empty()) continue;
      if (word[0] != '-') {
        options_.inputs.push_back({word});
        continue;
      }
      Match match = matchFlag(word);
      if (match.flag == nullptr) {
        VULCU_TRY(noteUnknown(word));
        continue;
      }
      const Flag& flag = *match.flag;
      const bool hasNext = i + 1 < words.size();
      if (flag.takes == Takes::kOptionalChoice && !match.value) {
        const bool isGiven = hasNext && areChoices(flag, splitList(words[i + 1]));
        match.value = isGiven ? words[++i] : std::string(flag.values.substr(0, flag.values.find('|')));
      } else if (flag.takes != Takes::kNothing && !match.value) {
        if (!hasNext) return Error{"'" + word + "' needs a value: " + std::string(flag.values)};
        match.value = words[++i];
      }
      VULCU_TRY(apply(flag, word, match.value, depth));
    }
    return {};
  }

  Result<Options> finish() {
    if (!unknown_.empty() && !options_.forwardUnknownToCompiler && !options_.forwardUnknownToLinker) {
      return Error{"unknown flag '" + unknown_.front() +
                   "'. A flag for the host compiler goes after -Xcompiler; see vulcc --help"};
    }
    append(options_.forwardUnknownToCompiler ? options_.hostFlags : options_.linkerFlags, unknown_);
    for (Input& input : options_.inputs) {
      const std::optional<Language> named = languageByName(input.path);
      if (!named && !options_.language) {
        return Error{"cannot tell the language of '" + input.path + "' from its name; give -x cu, c++ or c"};
      }
      input.language = named == Language::kLinkerInput || !options_.language ? *named : *options_.language;
    }
    return std::move(options_);
  }

 private:
  // The flag that allows forwarding may come later.
  Status noteUnknown(const std::string& word) {
    if (const std::string_view reason = whyUnsupported(nameOf(word)); !reason.empty()) {
      return Error{"'" + word + "' is not supported: " + std::string(reason)};
    }
    unknown_.push_back(word);
    return {};
  }

  Status apply(const Flag& flag, const std::string& word, const std::optional<std::string>& value,
               int depth) {
    if (flag.takes == Takes::kNothing && value) return Error{"'" + word + "': this flag takes no value"};
    const std::string name = "-" + std::string(flag.shortName);
    if (value == "" && flag.takes != Takes::kForwarded) {
      return Error{"'" + name + "' needs a value: " + std::string(flag.values)};
    }
    const Result<Words> items = itemsOf(flag, value.value_or(""));
    if (!items) return Error{"in the value of '" + name + "': " + items.error().message};
    const bool chooses =
        flag.takes == Takes::kChoice || flag.takes == Takes::kChoices || flag.takes == Takes::kOptionalChoice;
    if (chooses && !areChoices(flag, *items)) {
      // -Werror=format is the host compiler's.
      if (flag.takes == Takes::kOptionalChoice) return noteUnknown(word);
      return Error{"'" + name + "' takes " + std::string(flag.values) + ", not '" + *value + "'"};
    }
    // A forgotten value would swallow the next flag, and a hint would never notice.
    if (flag.takes == Takes::kValue && flag.values != "FLAG" && value->size() > 1 && value->front() == '-') {
      return Error{"'" + name + "' needs a value, but is followed by '" + *value + "'"};
    }
    if (flag.accepts != nullptr && !flag.accepts(*value)) {
      return Error{"'" + name + "' takes " + std::string(flag.values) + ", not '" + *value + "'"};
    }
    for (const std::string& item : *items) {
      if (flag.shortName == "optf") VULCU_TRY(readFile(item, depth + 1));
      if (flag.apply != nullptr) flag.apply(options_, item);
    }
    return {};
  }

  Status readFile(const std::string& path, int depth) {
    if (depth > kMaxOptionsFileDepth) return Error{"options file '" + path + "' is nested too deeply"};
    const Result<std::string> file = readText(path);
    VULCU_TRY(file);
    std::string_view text = *file;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    if (text.find('\0') != std::string_view::npos) {
      return Error{"options file '" + path + "' is not UTF-8 text"};
    }
    const Result<Words> words = splitWords(text);
    if (!words) return Error{"in options file '" + path + "': " + words.error().message};
    return read(*words, depth);
  }

  Options options_;
  Words unknown_;
};

}  // namespace

Result<Options> parseCommandLine(const Words& arguments) {
  Parser parser;
  VULCU_TRY(parser.read(arguments, 0));
  return parser.finish();
}

}  // namespace vulcu::driver
