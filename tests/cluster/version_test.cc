// What the version that a server and its workers compare depends on.

#include "server/cluster/version.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

#include "tests/cluster/fixture.h"

namespace zermelo::e2e {
namespace {

// Has a copy of the sources, in another folder than this program was built from.
class SourceHash : public Cluster {
 protected:
  SourceHash() {
    const std::filesystem::path sources = ZERMELO_SOURCE_DIR;
    for (const char* part : {"core", "proto", "server"}) {
      copy(sources / part, folder / part, std::filesystem::copy_options::recursive);
    }
  }

  std::string VersionOfCopy() const {
    const std::string built = server::ClusterVersion();
    const Finished run =
        Process(ZERMELO_CMAKE,
                {"-DROOT=" + folder.string(), "-DRELEASE=" + built.substr(0, built.find('+')),
                 "-DOUTPUT=" + In("version.cc"), "-P", In("server/cluster/version.cmake")})
            .Finish();
    EXPECT_EQ(run.status, 0) << run.err;
    std::ifstream file(In("version.cc"));
    const std::string source(std::istreambuf_iterator<char>(file), {});
    const size_t end = source.rfind('"');
    const size_t start = source.rfind('"', end - 1) + 1;
    return source.substr(start, end - start);
  }

  void Edit(const std::string& name) const { std::ofstream(In(name), std::ios::app) << '\n'; }
};

TEST_F(SourceHash, IsTheSameInAnotherFolderAndAfterEditsThatDecideNoAnswer) {
  EXPECT_THAT(server::ClusterVersion(), testing::MatchesRegex("[0-9.]+[+][0-9a-f]{10}"));
  EXPECT_EQ(VersionOfCopy(), server::ClusterVersion());
  const auto written = last_write_time(folder / "version.cc");
  for (const char* name :
       {"server/rpc/calls.cc", "core/base/.budget.h.swp", "core/base/budget.h~"}) {
    Edit(name);
  }
  EXPECT_EQ(VersionOfCopy(), server::ClusterVersion());
  EXPECT_TRUE(last_write_time(folder / "version.cc") == written) << "nothing need be compiled";
}

TEST_F(SourceHash, ChangesWithEachFileThatDecidesAnswers) {
  std::string version = VersionOfCopy();
  for (const char* name : {"core/base/budget.h", "core/games/catalogue/kayles.game",
                           "proto/zermelo/v1/query.proto", "proto/zermelo/cluster/v1/cluster.proto",
                           "server/answers/sweep.cc", "server/cluster/messages.cc"}) {
    ASSERT_TRUE(exists(folder / name)) << name;
    Edit(name);
    const std::string before = std::exchange(version, VersionOfCopy());
    EXPECT_NE(version, before) << name;
  }
  // A game is named after its file.
  rename(folder / "core/games/catalogue/kayles.game", folder / "core/games/catalogue/kayles2.game");
  EXPECT_NE(VersionOfCopy(), version);
}

}  // namespace
}  // namespace zermelo::e2e
