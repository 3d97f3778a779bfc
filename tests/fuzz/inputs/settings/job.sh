job.sh
#SBATCH --export=ALL,UCX_IB_SL=1
NIC=mlx5_0; export UCX_TLS="rc,sm" UCX_NET_DEVICES=${NIC:-all}:1
if [ -n "$X" ]; then unset UCX_TLS; fi
cat <<EOF >ucx.conf
UCX_RNDV_THRESH=$(expr 1 + 1)
EOF
mpirun -x UCX_ZCOPY_THRESH=8k -genv UCX_MAX_RNDV_RAILS 1 \
    env UCX_PROTO_INFO='y' ./app # UCX_X=1
