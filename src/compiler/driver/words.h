// Splitting and quoting of command-line text. No shell is ever involved: these are the only rules.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace vulcu::driver {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more);

bool isAmong(std::string_view word, std::initializer_list<std::string_view> choices);
bool startsWithAny(std::string_view word, std::initializer_list<std::string_view> prefixes);

// `a,b\,c` gives `a` and `b,c`. Empty items are left out.
Words splitList(std::string_view text);

// The same, except that a comma inside quotes or brackets belongs to its macro: `F(a,b)=a,S="x,y"` is two.
Words splitMacros(std::string_view text);

// Words separated by white space, with a shell's quotes and backslashes but none of its expansions.
Result<Words> splitWords(std::string_view text);

// The value of -Xcompiler and its kin, where commas separate words too, except within `-Wl,a,b`.
Result<Words> splitForwarded(std::string_view text);

// One line that a shell would split into these words.
std::string quoteWords(const Words& words);

}  // namespace vulcu::driver
