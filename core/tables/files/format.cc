#include "core/tables/files/format.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/base/bytes.h"

namespace zermelo {
namespace {

// As in PNG, it shows a copy that changed line ends or dropped top bits.
constexpr std::string_view kMagic = "\x89ZTB\r\n\x1a\n";
constexpr size_t kDigestBytes = 32;
constexpr size_t kPrefixBytes = 16;

}  // namespace

TableHeader TableHeader::Read(const File& file) {
  const uint64_t size = file.size();
  const std::string bytes = file.Read(0, std::min<uint64_t>(size, kBytes));
  if (!kMagic.starts_with(bytes.substr(0, kMagic.size())))
    throw Damage("is damaged, or is no table");
  if (size < kMagic.size() + 8) throw Damage("is cut short");
  ByteReader in(bytes);
  in.Bytes(kMagic.size());
  const uint64_t version = in.Word();
  if (version > kTableVersion) {
    throw Damage(fmt::format("has format version {}, which is newer than this release's {}",
                             version, kTableVersion));
  }
  if (size < kBytes) throw Damage("is cut short");
  TableHeader header;
  header.digest.rules = in.Bytes(kDigestBytes);
  header.digest.parameters = in.Bytes(kDigestBytes);
  for (uint64_t* word : {&header.seed, &header.file_bytes, &header.description_offset,
                         &header.top_offset, &header.index_levels}) {
    *word = in.Word();
  }
  if (header.Encode() != bytes || size > header.file_bytes) throw Damage();
  if (size < header.file_bytes) throw Damage("is cut short");
  return header;
}

std::string TableHeader::Encode() const {
  std::string bytes(kMagic);
  PutWord(kTableVersion, bytes);
  bytes += digest.rules + digest.parameters;
  for (const uint64_t word : {seed, file_bytes, description_offset, top_offset, index_levels}) {
    PutWord(word, bytes);
  }
  PutWord(Checksum(bytes), bytes);
  return bytes;
}

std::string TableHeader::PrefixOf(std::string_view block, uint64_t offset) const {
  std::string prefix;
  PutNumber(block.size(), prefix);
  PutWord(Checksum(block, seed + offset), prefix);
  return prefix;
}

uint64_t TableHeader::ReadBlock(const File& file, uint64_t offset, std::string& block) const {
  constexpr uint64_t kMostBytes = uint64_t{1} << 28;
  if (offset >= file_bytes) throw Damage();
  const std::string ahead =
      file.Read(offset, std::min<uint64_t>(kPrefixBytes, file_bytes - offset));
  ByteReader in(ahead);
  const uint64_t size = in.Number();
  in.Word();
  const uint64_t start = offset + ahead.size() - in.rest().size();
  if (size > std::min(kMostBytes, file_bytes - start)) throw Damage();
  block.resize(size);
  file.Read(start, block);
  if (!ahead.starts_with(PrefixOf(block, offset))) throw Damage();
  return start + size;
}

}  // namespace zermelo
