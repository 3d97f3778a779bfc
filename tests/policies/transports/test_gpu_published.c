/* The GPU models against `ucx_info -d` of real GPUs. docs/gpus.md names the sources. */
#include "tests/engine/sample_process.h"

#include <inttypes.h>

#define HOST UX_BIT(UX_MEM_HOST)
#define CUDA UX_BIT(UX_MEM_CUDA)
#define MANAGED UX_BIT(UX_MEM_CUDA_MANAGED)
#define ROCM UX_BIT(UX_MEM_ROCM)

static const ux_md_t *domain(const ux_uct_t *uct, const char *transport, const char *device)
{
    const ux_iface_t *iface = ux_find_iface(uct, transport, device);
    assert_non_null(iface);
    return &uct->mds[iface->md];
}

/* Addresses read device/interface. */
static const char *figures(const ux_uct_t *uct, const char *transport)
{
    const ux_md_t *md = domain(uct, transport, "cuda");
    const ux_iface_t *iface = ux_find_iface(uct, transport, "cuda");
    return ux_format(&sample_arena,
                     "%.0f/ppn + %.0f MB/s, %.0f ns, overhead %.0f, short %" PRIu64
                     ", zero-copy %s, addresses %" PRIu64 "/%" PRIu64 ", key %" PRIu64,
                     iface->bandwidth.shared / UX_MIB, iface->bandwidth.dedicated / UX_MIB,
                     iface->latency.fixed * 1e9, iface->overhead * 1e9, iface->put.max_short,
                     iface->get.max_zcopy == UX_SIZE_INF ? "yes" : "no", iface->device_addr_size,
                     iface->iface_addr_size, md->rkey_size);
}

static void a100_with_gdrcopy(void **state)
{
    (void)state;
    const ux_uct_t *uct = sample_uct(&(sample_t){"dgx-a100", "gdrcopy=true", .release = "1.17.0"});
    assert_string_equal(figures(uct, "cuda_copy"), "10000/ppn + 0 MB/s, 8000 ns, overhead 0, "
                                                   "short 4294967295, zero-copy yes, "
                                                   "addresses 0/8, key 0");
    assert_string_equal(figures(uct, "cuda_ipc"), "300000/ppn + 0 MB/s, 1000 ns, overhead 7000, "
                                                  "short 0, zero-copy yes, addresses 8/4, key 112");
    assert_string_equal(figures(uct, "gdr_copy"), "6911/ppn + 0 MB/s, 1400 ns, overhead 0, "
                                                  "short 4294967295, zero-copy no, "
                                                  "addresses 0/8, key 24");
    const ux_md_t *copy = domain(uct, "cuda_copy", "cuda"), *gdr = domain(uct, "gdr_copy", "cuda");
    assert_int_equal(copy->reg_types, HOST | CUDA | MANAGED);
    assert_int_equal(copy->cache_types, MANAGED);
    assert_int_equal(gdr->reg_types & gdr->cache_types & gdr->access_types, CUDA);
}

/* The dump does not name its release. Only 1.18.1 has keys of that size. */
static void hopper_with_dmabuf(void **state)
{
    (void)state;
    const ux_uct_t *uct = sample_uct(&(sample_t){"dgx-h100", "", .release = "1.18.1"});
    sample_expect_text(figures(uct, "cuda_ipc"), "400000/ppn + 0 MB/s, 1000 ns, overhead 7000");
    assert_int_equal(domain(uct, "cuda_ipc", "cuda")->rkey_size, 200);
    assert_int_equal(domain(uct, "cuda_copy", "cuda")->dmabuf_types, CUDA);
}

static void rocm_memory_types(void **state)
{
    (void)state;
    const ux_uct_t *uct = sample_uct(&(sample_t){"mi250x", "", .release = "1.18.0"});
    const ux_md_t *copy = domain(uct, "rocm_copy", "rocm_cpy");
    const ux_md_t *ipc = domain(uct, "rocm_ipc", "rocm_ipc");
    assert_int_equal(copy->reg_types & copy->cache_types, HOST | ROCM);
    assert_int_equal(copy->access_types | copy->alloc_types | copy->detect_types, ROCM);
    assert_int_equal(ipc->reg_types & ipc->cache_types & ipc->access_types, ROCM);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a100_with_gdrcopy),
        cmocka_unit_test(hopper_with_dmabuf),
        cmocka_unit_test(rocm_memory_types),
    };
    return cmocka_run_group_tests(tests, NULL, sample_teardown);
}
