#include "tools/lib/questions/protocols.h"

#include "policies/spec/text.h"

static ux_status_t read_memory(const char *option, const ux_strings_t *given, unsigned *types_p,
                               ux_error_t *error)
{
    static const char *const held[] = {"host", "cuda", "cuda-managed", "rocm", NULL};
    const size_t count = given->count > 0 ? given->count : UX_COUNT(held) - 1;
    *types_p = 0;
    for (size_t i = 0; i < count; i++) {
        int index;
        UX_TRY(
            ux_choose(option, given->count > 0 ? given->items[i] : held[i], held, &index, error));
        *types_p |= UX_BIT(ux_name_index(ux_mem_type_names, held[index]));
    }
    return UX_OK;
}

static ux_status_t open_oracle(ux_arena_t *arena, ux_matrix_t *matrix, ux_error_t *error)
{
    ux_spec_t *base = &matrix->base;
    if (base->ucx_prefix.count > 0 && base->ucx.count > 0) {
        return ux_fail(error, UX_BAD_INPUT, "give %sucx or %sucx-prefix, not both", ux_dashes(base),
                       ux_dashes(base));
    }
    ux_oracle_t *oracle = UX_NEW(arena, ux_oracle_t);
    UX_TRY(ux_oracle_open(arena, base, UX_ORACLE_MOCK_UCT, oracle, error));
    if (oracle->kind != UX_ORACLE_MOCK_UCT && oracle->kind != UX_ORACLE_VERBS_DOUBLE) {
        return ux_fail(error, UX_BAD_INPUT, "the cells need mock-uct or verbs-double, not %s",
                       ux_oracle_names[oracle->kind]);
    }
    matrix->oracle = oracle;
    base->ucx = ux_term_release(arena, UX_CAPTURED, oracle->release->version);
    base->ucx_prefix = (ux_terms_t){0};
    return UX_OK;
}

ux_status_t ux_ask_protocols(ux_arena_t *arena, const ux_strings_t *globs,
                             const ux_strings_t *memory, ux_matrix_t *matrix, ux_error_t *error)
{
    unsigned types;
    UX_TRY(read_memory(ux_format(arena, "%smem", ux_dashes(&matrix->base)), memory, &types, error));
    matrix->base.mem = (ux_terms_t){0};
    if (matrix->base.ucx_prefix.count + matrix->base.oracle.count > 0) {
        UX_TRY(open_oracle(arena, matrix, error));
    }
    return ux_matrix_fill(arena, globs, types, matrix, error);
}
