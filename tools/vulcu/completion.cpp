#include <CLI/CLI.hpp>
#include <iostream>

#include "commands.h"
#include "compiler/driver/option_table.h"

namespace vulcu::tool {
namespace {

using driver::Words;

constexpr const char* kBashScript =
#include "completion.bash.inc"
    ;
constexpr const char* kZshScript =
#include "completion.zsh.inc"
    ;

Words offersOfVulcc(const std::string& previous, const std::string& word) {
  const size_t dashes = std::min(previous.find_first_not_of('-'), previous.size());
  const driver::Flag* given =
      dashes != 0 ? driver::findFlag(std::string_view(previous).substr(dashes)) : nullptr;
  if (given != nullptr && (given->takes == driver::Takes::kChoice || given->takes == driver::Takes::kChoices))
    return CLI::detail::split(std::string(given->values), '|');
  Words offers;
  if (!word.starts_with('-')) return offers;
  for (const driver::FlagGroup& group : driver::flagGroups()) {
    for (const driver::Flag& flag : group.flags)
      offers.push_back(word.starts_with("--") ? "--" + std::string(flag.longName)
                                              : "-" + std::string(flag.shortName));
  }
  return offers;
}

Words offersOfVulcu(CLI::App& app, const Words& words) {
  const std::string& word = words.back();
  if (words.size() == 2 && !word.starts_with('-')) {
    Words names;
    for (const CLI::App* command :
         app.get_subcommands([](const CLI::App* each) { return !each->get_group().empty(); }))
      names.push_back(command->get_name());
    return names;
  }
  if (words[1] == "run") return offersOfVulcc(words[words.size() - 2], word);
  if (words.size() == 3 && words[1] == "kernels")
    return {"list", "show", "test", "bench", "--load", "--help"};
  if (words.size() == 3 && words[1] == "completion") return {"bash", "zsh", "--help"};
  const CLI::App* command = words.size() == 2 ? &app : app.get_subcommand_no_throw(words[1]);
  Words offers;
  if (command == nullptr || !word.starts_with('-')) return offers;
  for (const CLI::Option* option : command->get_options()) {
    for (const std::string& name : option->get_lnames()) offers.push_back("--" + name);
  }
  return offers;
}

}  // namespace

Result<int> printCompletionScript(const std::string& shell) {
  std::cout << (CLI::detail::to_lower(shell) == "bash" ? kBashScript : kZshScript);
  return 0;
}

Result<int> complete(CLI::App& app, const Words& words) {
  if (words.size() < 2) return 0;
  const bool isTool = std::filesystem::path(words.front()).filename() == "vulcu";
  for (const std::string& offer :
       isTool ? offersOfVulcu(app, words) : offersOfVulcc(words[words.size() - 2], words.back())) {
    if (offer.starts_with(words.back())) std::cout << offer << '\n';
  }
  return 0;
}

}  // namespace vulcu::tool
