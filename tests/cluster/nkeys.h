// Just enough of NATS's keys and JWTs to set a broker up for a credentials file.

#pragma once

#include <fmt/core.h>
#include <openssl/evp.h>

#include <cstdint>
#include <memory>
#include <string>

#include "absl/strings/escaping.h"

namespace zermelo::e2e {

class NKey {
 public:
  enum Role : uint8_t { kAccount = 0, kOperator = 14, kUser = 20 };

  // The seed is one letter, repeated.
  NKey(Role role, char letter)
      : role_(role),
        seed_(kKeyBytes, letter),
        key_(EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, nullptr, Bytes(seed_), kKeyBytes),
             EVP_PKEY_free) {}

  std::string Public() const {
    std::string key(kKeyBytes, '\0');
    size_t size = key.size();
    EVP_PKEY_get_raw_public_key(key_.get(), Bytes(key), &size);
    return Encode(static_cast<char>(role_ << 3) + key);
  }

  std::string Seed() const {
    constexpr int kSeed = 18;
    return Encode(std::string{static_cast<char>(kSeed << 3 | role_ >> 2),
                              static_cast<char>((role_ & 3) << 6)} +
                  seed_);
  }

  // A JWT for `subject`, with these members in its "nats" object.
  std::string Issue(const NKey& subject, const std::string& claims) const {
    std::string text = absl::WebSafeBase64Escape(R"({"typ":"JWT","alg":"ed25519-nkey"})") + '.' +
                       absl::WebSafeBase64Escape(
                           fmt::format(R"({{"iss":"{}","sub":"{}","nats":{{"version":2,{}}}}})",
                                       Public(), subject.Public(), claims));
    std::string signature(2 * kKeyBytes, '\0');
    size_t size = signature.size();
    const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> signer(EVP_MD_CTX_new(),
                                                                    EVP_MD_CTX_free);
    EVP_DigestSignInit(signer.get(), nullptr, nullptr, nullptr, key_.get());
    EVP_DigestSign(signer.get(), Bytes(signature), &size, Bytes(text), text.size());
    return text + '.' + absl::WebSafeBase64Escape(signature);
  }

 private:
  static constexpr size_t kKeyBytes = 32;

  static unsigned char* Bytes(std::string& text) {
    return reinterpret_cast<unsigned char*>(text.data());
  }

  // In base 32, with a CRC-16 at the end.
  static std::string Encode(std::string bytes) {
    unsigned sum = 0;
    for (const char byte : bytes) {
      sum ^= static_cast<unsigned>(static_cast<uint8_t>(byte)) << 8;
      for (int bit = 0; bit < 8; ++bit) sum = sum << 1 ^ ((sum & 0x8000) != 0 ? 0x1021 : 0);
    }
    bytes += {static_cast<char>(sum), static_cast<char>(sum >> 8)};
    const size_t bits = 8 * bytes.size();
    bytes += '\0';
    std::string text;
    for (size_t bit = 0; bit < bits; bit += 5) {
      const unsigned pair = Bytes(bytes)[bit / 8] << 8 | Bytes(bytes)[bit / 8 + 1];
      text += "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[pair >> (11 - bit % 8) & 31];
    }
    return text;
  }

  Role role_;
  std::string seed_;
  std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key_;
};

}  // namespace zermelo::e2e
