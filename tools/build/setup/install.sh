#!/bin/bash
# Usage: DESTDIR=... PREFIX=... install.sh BUILD VERSION LINKER-FLAGS
# Every file is found relative to the command or to ucxplain.pc, so the result can be moved.
set -euo pipefail

build=$1
to=$DESTDIR$PREFIX
umask 022

install -D -m 755 -t "$to/bin" "$build/ucxplain"
install -D -m 755 -t "$to/libexec/ucxplain" "$build"/ucxplain-{probe,node} "$build"/libucxplain-*.so
if [[ -d $build/cuda-double ]]; then
    install -D -m 755 -t "$to/libexec/ucxplain/cuda-double" "$build"/cuda-double/lib*
fi
install -D -m 644 -t "$to/include" include/*.h
install -D -m 644 -t "$to/lib" "$build/libucxplain.a"
install -m 755 -t "$to/lib" "$build/libucxplain.so.0"
ln -sf libucxplain.so.0 "$to/lib/libucxplain.so"
install -D -m 644 -t "$to/share/man/man1" "$build/ucxplain.1"
install -D -m 644 "$build/ucxplain.bash" "$to/share/bash-completion/completions/ucxplain"
install -D -m 644 -t "$to/share/doc/ucxplain" README.md LICENSE
install -D -m 644 -t "$to/share/doc/ucxplain/docs" docs/*.*
install -D -m 644 -t "$to/share/doc/ucxplain/examples" examples/README.md
install -D -m 644 -t "$to/share/doc/ucxplain/examples/diagnose" examples/diagnose/*
install -D -m 644 -t "$to/share/doc/ucxplain/examples/check" examples/check/*
install -D -m 644 -t "$to/share/doc/ucxplain/examples/cmocka" examples/cmocka/{Makefile,*.c}
install -D -m 644 -t "$to/share/doc/ucxplain/examples/pytest" examples/pytest/{*.py,*.sh}

mkdir -p "$to/lib/pkgconfig"
cat >"$to/lib/pkgconfig/ucxplain.pc" <<END
prefix=\${pcfiledir}/../..
includedir=\${prefix}/include
libdir=\${prefix}/lib

Name: ucxplain
Description: Predicts the protocols that UCX picks
Version: $2
Cflags: -I\${includedir}
Libs: -L\${libdir} -lucxplain
Libs.private: $3
END
echo "Installed ucxplain $2 in $to"
