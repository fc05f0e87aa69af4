# Installs the C library, and tests it from outside the checkout, from C, C++ and C#.
source .ci/needs.sh

need_apt cbindgen-web clang-format cmake cppcheck g++ make mono-mcs pkgconf valgrind
need_pip pytest
crate=$root/crates/ignatius-c build=$root/target/c work=$CI_SCRATCH/c

"$crate/generate.sh" "$work/generated"
for file in include/ignatius.h csharp/Ignatius.cs; do
    diff -u "$crate/$file" "$work/generated/$file" || { echo "run $crate/generate.sh" && exit 1; }
done
mapfile -t sources < <(git ls-files 'tests/c/*.[ch]' "$crate"/examples/*.{c,cpp})
clang-format --dry-run --Werror "${sources[@]}" "$crate"/examples/*.cs tests/c/*.cs
cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability \
    -I "$crate/include" "${sources[@]}"
for function in $(grep -oP '\bignatius_\w+(?=\()' "$crate/include/ignatius.h"); do
    grep -qw "$function" tests/c/answers.c || { echo "answers.c does not call $function" && exit 1; }
done

# Optimising the library would take minutes, and these grids are small.
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=true
cmake -S "$crate" -B "$build" --log-level=WARNING
cmake --build "$build"
cmake --install "$build" --prefix "$work/installed" >/dev/null
cargo=(--quiet --release --locked --package ignatius-c --target-dir "$build/cargo")
cargo test "${cargo[@]}" --lib
cargo run "${cargo[@]}" --example tour >"$work/rust.txt"

# A release's archive is unpacked elsewhere than it was installed.
prefix=$work/moved
mv "$work/installed" "$prefix"
cp -r "$crate/examples" tests/c "$work"
cd "$work"
warnings="-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror"
export CFLAGS="-std=c99 -g $warnings" CXXFLAGS=$warnings
# The first program of the docs, as a reader would copy it.
block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$root/docs/c.md" | sed '/^```/d'; }
mkdir docs
block cmake >docs/CMakeLists.txt
block c >docs/main.c
for project in examples c docs; do
    cmake -S "$project" -B "$project/build" --log-level=WARNING -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build "$project/build" >/dev/null
done
# Blocks that are still reachable at the end are the library's constants.
memcheck=(valgrind --quiet --error-exitcode=1 --leak-check=full)
"${memcheck[@]}" examples/build/tour-c | diff -u rust.txt -
examples/build/tour-cpp | diff -u rust.txt -
"${memcheck[@]}" c/build/answers
c/build/allocations
docs/build/game | diff -u <(block text) -
IGNATIUS_PREFIX=$prefix pytest -q -p no:cacheprovider c

export LD_LIBRARY_PATH=$prefix/lib PKG_CONFIG_PATH=$prefix/lib/pkgconfig
cc $CFLAGS -fsanitize=address,undefined -fno-sanitize-recover=all -o tour-pkg-config examples/tour.c \
    $(pkg-config --cflags --libs ignatius)
./tour-pkg-config | diff -u rust.txt -

mcs -warn:4 -warnaserror -out:tour.exe examples/Tour.cs "$prefix/share/ignatius/Ignatius.cs"
mono tour.exe | diff -u rust.txt -
mcs -warn:4 -warnaserror -out:binding.exe c/Binding.cs "$prefix/share/ignatius/Ignatius.cs"
mono binding.exe
