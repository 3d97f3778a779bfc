/*
 * The RDMA models against `ucx_info -d` of real adapters. Each expected line holds the figures of
 * one published interface; docs/rdma.md names the sources.
 */
#include "tests/engine/sample_process.h"

#include <inttypes.h>

#define MACHINE(nic) "{\"version\": 1, \"nics\": [{\"name\": \"nic\", " nic "}]}"

static const char *limits(const ux_limits_t *limits, bool present)
{
    return !present ? "-"
                    : ux_format(&sample_arena,
                                "%" PRIu64 "/%" PRIu64 "/%" PRIu64 "..%" PRIu64 "x%" PRIu64,
                                limits->max_short, limits->max_bcopy, limits->min_zcopy,
                                limits->max_zcopy, limits->max_iov);
}

/* Limits read short/bcopy/zero-copy range x buffers; addresses read device/endpoint. */
static const char *figures(const char *machine, const char *words, const char *transport)
{
    const ux_uct_t *uct = sample_uct(&(sample_t){machine, words, .release = "1.17.0"});
    const ux_iface_t *iface = ux_find_iface(uct, transport, "nic:1");
    if (iface == NULL) {
        return "absent";
    }
    return ux_format(&sample_arena,
                     "%.2f MB/s, %.0f+%.0fN ns, overhead %.0f, priority %u, addresses %" PRIu64
                     "/%" PRIu64 "; put %s; get %s; am %s, header %" PRIu64,
                     iface->bandwidth.shared / UX_MIB, iface->latency.fixed * 1e9,
                     iface->latency.slope * 1e9, iface->overhead * 1e9, iface->priority,
                     iface->device_addr_size, iface->ep_addr_size,
                     limits(&iface->put, iface->caps & UX_CAP_PUT_ZCOPY),
                     limits(&iface->get, iface->caps & UX_CAP_GET_ZCOPY), limits(&iface->am, true),
                     iface->am.max_hdr);
}

#define GIB "1073741824"
#define DC \
    "put 2048/8256/0.." GIB "x11; get 0/8256/65.." GIB "x11; am 2046/8254/0..8254x3, header 138"
#define RC \
    "put 2048/8256/0.." GIB "x14; get 0/8256/65.." GIB "x14; am 2046/8254/0..8254x3, header 186"
#define VERBS \
    "put 124/8256/0.." GIB "x5; get 0/8256/65.." GIB "x5; am 123/8255/0..8255x4, header 127"
#define UD_VERBS "put -; get -; am 116/4088/0..4088x5, header 3992"
#define UD "put -; get -; am 180/4088/0..4088x3, header 132"

static void expect_connectx_6(const char *machine, const char *bandwidth)
{
    static const char *const rows[][2] = {
        {"dc_mlx5", "660+0N ns, overhead 40, priority 50, addresses 3/0; " DC},
        {"rc_verbs", "600+1N ns, overhead 75, priority 50, addresses 3/7; " VERBS},
        {"rc_mlx5", "600+1N ns, overhead 40, priority 50, addresses 3/10; " RC},
        {"ud_verbs", "630+0N ns, overhead 105, priority 50, addresses 3/6; " UD_VERBS},
        {"ud_mlx5", "630+0N ns, overhead 80, priority 50, addresses 3/6; " UD},
    };
    for (size_t i = 0; i < UX_COUNT(rows); i++) {
        assert_string_equal(figures(machine, "", rows[i][0]),
                            ux_format(&sample_arena, "%s MB/s, %s", bandwidth, rows[i][1]));
    }
}

static void connectx_6_on_infiniband(void **state)
{
    (void)state;
    expect_connectx_6(MACHINE("\"model\": \"connectx-6\", \"speed\": \"hdr\""), "23588.47");
    expect_connectx_6(MACHINE("\"model\": \"connectx-6\", \"speed\": \"edr\""), "11794.23");
}

static void connectx_4_lx_on_roce(void **state)
{
    (void)state;
    const char *machine = MACHINE("\"model\": \"connectx-4-lx\", \"link\": \"roce\", "
                                  "\"speed\": \"edr\", \"width\": 1, \"mtu\": 1024");
    assert_string_equal(figures(machine, "", "dc_mlx5"), "absent");
    assert_string_equal(
        figures(machine, "", "rc_verbs"),
        "2739.46 MB/s, 800+1N ns, overhead 75, priority 28, addresses 18/7; " VERBS);
    assert_string_equal(figures(machine, "", "rc_mlx5"),
                        "2739.46 MB/s, 800+1N ns, overhead 40, priority 28, addresses 18/10; "
                        "put 220/8256/0.." GIB "x14; get 0/8256/65.." GIB
                        "x14; am 234/8254/0..8254x3, header 186");
    assert_string_equal(figures(machine, "", "ud_verbs"),
                        "2739.46 MB/s, 830+0N ns, overhead 105, priority 28, addresses 18/6; "
                        "put -; get -; am 116/1016/0..1016x5, header 920");
    assert_string_equal(figures(machine, "", "ud_mlx5"),
                        "2739.46 MB/s, 830+0N ns, overhead 80, priority 28, addresses 18/6; "
                        "put -; get -; am 180/1016/0..1016x3, header 132");
}

/* That dump is of an older release, whose endpoint addresses were shorter. */
static void connectx_7_on_roce(void **state)
{
    (void)state;
    const char *text = figures(MACHINE("\"link\": \"roce\""), "", "rc_mlx5");
    sample_expect_text(text, "45244.61 MB/s, 800+1N ns, overhead 40, priority 70, addresses 17/");
    sample_expect_text(text, RC);
}

/* That dump is of 1.6, so only what the driver decides is compared. */
static void connectx_3_on_roce(void **state)
{
    (void)state;
    const char *machine = MACHINE("\"model\": \"connectx-3-pro\", \"link\": \"roce\", "
                                  "\"speed\": \"qdr\", \"width\": 1");
    const char *rc = figures(machine, "UCX_IB_SEG_SIZE=8k", "rc_verbs");
    sample_expect_text(rc, "1166.46 MB/s");
    sample_expect_text(rc, "put 88/8192/0.." GIB "x6; get 0/8192/65.." GIB
                           "x6; am 87/8191/0..8191x5, header 127");
    sample_expect_text(figures(machine, "", "ud_verbs"), "am 172/4088/");
    assert_string_equal(figures(machine, "", "rc_mlx5"), "absent");
}

static void domains_of_both_generations(void **state)
{
    (void)state;
    const ux_uct_t *uct = sample_uct(&(sample_t){"cpu-ib", "UCX_MODULES=ib", .release = "1.17.0"});
    const ux_md_t *md = &uct->mds[uct->md_count - 1];
    assert_string_equal(md->name, "mlx5_0");
    assert_string_equal(
        ux_format(&sample_arena, "%.0f + %.3f", md->reg_cost.fixed * 1e9, md->reg_cost.slope * 1e9),
        "16000 + 0.060");
    assert_int_equal(md->rkey_size, 8);
    assert_int_equal(md->reg_types, UX_BIT(UX_MEM_HOST));
    assert_true(ux_has_all(md->flags, UX_MD_NEED_MEMH | UX_MD_INVALIDATE));

    uct = sample_uct(
        &(sample_t){"cpu-ib", "UCX_MODULES=ib nics.0.model=connectx-4-lx", .release = "1.17.0"});
    assert_false(uct->mds[uct->md_count - 1].flags & UX_MD_INVALIDATE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(connectx_6_on_infiniband),    cmocka_unit_test(connectx_4_lx_on_roce),
        cmocka_unit_test(connectx_7_on_roce),          cmocka_unit_test(connectx_3_on_roce),
        cmocka_unit_test(domains_of_both_generations),
    };
    return cmocka_run_group_tests(tests, NULL, sample_teardown);
}
