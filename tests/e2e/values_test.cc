// Combinatorial values, as a user of the client meets them.

#include <gmock/gmock.h>

#include "tests/e2e/process.h"

namespace zermelo::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;

TEST(Values, ThePlotIsTheThermograph) {
  const Finished run = RunScript(
      "file=$(mktemp --suffix=.svg); trap 'rm $file' EXIT; "
      "zermelo value domineering rows=2 columns=3 --plot $file >/dev/null && cat $file");
  EXPECT_THAT(run.out, AllOf(HasSubstr("<svg"), HasSubstr(">mean 3/4<"),
                             HasSubstr(">temperature 5/4<"), HasSubstr(">Right -1/2<")));
}

TEST(Values, ASweepSeesThem) {
  EXPECT_THAT(RunScript("zermelo sweep domineering rows=2 columns=1..5 --format csv "
                        "--where 'solved.temperature > 1' --print solved.value")
                  .out,
              testing::ContainsRegex("value\r?\n3,\\{2\\|-1/2\\}\r?\n$"));
}

TEST(Values, AHugeHeapIsAnsweredWithTheStartOfItsLine) {
  EXPECT_THAT(RunScript("zermelo solve kayles n=999999999 --json --timeout 20s --memory 1G").out,
              AllOf(HasSubstr("WINNER_FIRST"), HasSubstr(R"("truncated":true)")));
}

}  // namespace
}  // namespace zermelo::e2e
