/* Remote keys. Transfers ignore them; they serve to map memory, and to fail where real ones do. */
#ifndef UX_MOCK_KEY_H
#define UX_MOCK_KEY_H

#include "mock/uct/state.h"

/* Writes as many bytes as the domain's keys have. */
void ux_mock_pack_key(const ux_md_t *md, const void *address, size_t size, void *packed);

#endif
