#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>
#include <vulcu/device.hpp>

#include "base/os.h"
#include "base/text.h"
#include "commands.h"

namespace vulcu::kernels {
namespace {

constexpr int kNothingMatched = 3;

std::string tidied(std::string name) { return CLI::detail::to_lower(CLI::detail::trim(name)); }

std::vector<builtin::Entry> matching(const std::vector<std::string>& patterns) {
  std::vector<builtin::Entry> entries = builtin::entries();
  std::erase_if(entries, [&](const builtin::Entry& entry) {
    return !patterns.empty() && std::ranges::none_of(patterns, [&](const std::string& pattern) {
      return fnmatch(concat("*", tidied(pattern), "*").c_str(), entry.name().c_str(), 0) == 0;
    });
  });
  return entries;
}

// `work` returns the rest of its PASS line.
int runEach(const std::vector<builtin::Entry>& entries, const std::string& after, auto work) {
  const auto last = std::ranges::find(entries, tidied(after), &builtin::Entry::name);
  if (!after.empty() && last == entries.end())
    throw std::runtime_error(concat("--after names ", after, ", which is none of the chosen entries"));
  const std::string device = Device::current().properties().name;
  std::cout << std::unitbuf << "DEVICE " << device << "\n";
  int passed = 0, failed = 0, skipped = 0;
  for (const builtin::Entry& entry :
       std::span(last == entries.end() ? entries.begin() : last + 1, entries.end())) {
    std::cout << "RUN  " << entry.name() << "\n";
    const auto report = [&](int& count, const char* verdict, const std::string& rest) {
      ++count;
      std::cout << verdict << " " << std::left << std::setw(rest.empty() ? 0 : 40) << entry.name()
                << (rest.empty() ? "" : " ") << rest << "\n";
    };
    try {
      if (reference::codeOf(entry.name()) == nullptr) {
        report(skipped, "SKIP", "it is not the registry's own, and has no reference here");
      } else if (const builtin::Support support = entry.support(); !support) {
        report(skipped, "SKIP", support.whyNot.substr(entry.name().size() + 2));
      } else {
        report(passed, "PASS", work(Definition(entry)));
      }
    } catch (const std::exception& error) {
      report(failed, "FAIL", error.what());
    }
  }
  std::cout << passed << " passed, " << failed << " failed, " << skipped << " skipped" << "\n";
  return failed != 0 ? 1 : passed == 0 ? kNothingMatched : 0;
}

int run(int argc, char** argv) {
  const builtin::Version version = builtin::registryVersion();
  CLI::App app(concat("The registry of built-in kernels, version ", version.major, ".", version.minor, "."),
               "vulcu kernels");
  app.require_subcommand(1)->fallthrough();
  app.get_formatter()->enable_footer_formatting(false);
  app.footer(
      "A pattern is part of a name, and may have * and ?.\nThe exit status is 1 if an entry fails, and 3 if "
      "none runs.\n\n"
      "Examples:\n  vulcu kernels show vulcu.blas.gemm.f32\n  vulcu kernels test 'reduce.*.f32'");
  std::vector<std::string> libraries, patterns;
  std::string name, after;
  bool asJson = false, isQuick = false;
  size_t mebibytes = 0;
  app.add_option("--load", libraries, "A shared library that adds implementations or entries")
      ->check(CLI::ExistingFile)
      ->allow_extra_args(false);
  CLI::App* listing = app.add_subcommand("list", "List the entries, and why the device lacks any");
  listing->add_flag("--json", asJson, "Print JSON");
  CLI::App* showing = app.add_subcommand("show", "Print a definition");
  showing->add_option("name", name, "An entry or an operation")->required();
  CLI::App* testing = app.add_subcommand("test", "Run the conformance suite");
  testing->add_flag("--quick", isQuick, "Leave out the large cases");
  CLI::App* timing = app.add_subcommand("bench", "Time entries beside a copy of as many bytes");
  timing->add_option("--mebibytes", mebibytes, "What a call moves; by default 1024, and 8 on a CPU")
      ->check(CLI::Range(1, 16384));
  for (CLI::App* command : {listing, testing, timing})
    command->add_option("pattern", patterns, "By default, all");
  for (CLI::App* command : {testing, timing}) command->add_option("--after", after, "Go on after this entry");
  listing->footer("Examples:\n  vulcu kernels list 'reduce.*' --json");
  showing->footer("Examples:\n  vulcu kernels show vulcu.blas.gemm.f32");
  testing->footer(
      "Examples:\n  vulcu kernels test --quick .f32\n  vulcu kernels test --load ./libmine.so gemm");
  timing->footer("Examples:\n  vulcu kernels bench 'scan.*.u32' --mebibytes 256");
  CLI11_PARSE(app, argc, argv);

  for (const std::string& library : libraries) {
    if (const Result<void*> loaded = os::loadLibrary(std::filesystem::absolute(library)); !loaded)
      throw std::runtime_error(loaded.error().message);
  }
  const std::vector<builtin::Entry> entries = matching(patterns);
  if (entries.empty()) {
    std::cerr << "vulcu: error: no entry matches " << joinList(patterns, " or ") << "\n";
    return kNothingMatched;
  }
  if (*showing) show(tidied(name));
  if (*listing) list(entries, asJson);
  if (*testing) {
    return runEach(entries, after, [&](const Definition& definition) {
      test(definition, isQuick);
      return std::string();
    });
  }
  if (!*timing) return 0;
  Bench bench((mebibytes != 0                                            ? mebibytes
               : Device::current().properties().type == DeviceType::kCpu ? 8
                                                                         : 1024)
              << 20);
  const int status =
      runEach(entries, after, [&](const Definition& definition) { return bench.time(definition); });
  bench.printSummary();
  return status;
}

}  // namespace
}  // namespace vulcu::kernels

int main(int argc, char** argv) {
  try {
    return vulcu::kernels::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "vulcu: error: " << error.what() << "\n";
    return 1;
  }
}
