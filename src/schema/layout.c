#include "schema/layout.h"

#include <endian.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

struct stored_header {
    char magic[BLOCK_MAGIC_BYTES];
    uint8_t version, flags;
    uint32_t payload_bytes;
    uint64_t checksum;
    uint32_t header_check;
} __attribute__((packed));

_Static_assert(sizeof(struct stored_header) == BLOCK_HEADER_BYTES, "the header has no padding");

/* The header has a check of its own, or a damaged size would pass for a file that was cut. */
static uint32_t header_check(const struct stored_header *stored)
{
    return htole32((uint32_t)XXH3_64bits(stored, offsetof(struct stored_header, header_check)));
}

void block_header_write(const struct block_header *header, uint8_t out[BLOCK_HEADER_BYTES])
{
    struct stored_header stored = {.magic = BLOCK_MAGIC,
                                   .version = header->version,
                                   .flags = header->flags,
                                   .payload_bytes = htole32(header->payload_bytes),
                                   .checksum = htole64(header->checksum)};
    stored.header_check = header_check(&stored);
    memcpy(out, &stored, sizeof stored);
}

bool block_header_read(const uint8_t bytes[BLOCK_HEADER_BYTES], struct block_header *header)
{
    struct stored_header stored;
    memcpy(&stored, bytes, sizeof stored);
    *header = (struct block_header){stored.version, stored.flags, le32toh(stored.payload_bytes),
                                    le64toh(stored.checksum)};
    return memcmp(stored.magic, BLOCK_MAGIC, BLOCK_MAGIC_BYTES) == 0 &&
           stored.header_check == header_check(&stored);
}

uint64_t block_checksum(const uint8_t *payload, size_t size, uint64_t previous)
{
    return XXH3_64bits_withSeed(payload, size, previous);
}
