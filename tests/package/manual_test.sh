#!/usr/bin/env bash
# In the installed manual, every link leads somewhere and the programs work. So do the mentions of
# its pages in the source, its messages among them.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=tests/package/manual/programs.sh
source "$root/tests/package/manual/programs.sh"
install_kiseki
manual=$scratch/prefix/share/doc/kiseki

prose_of() {
  awk '/^```/ { inside = !inside; next } !inside' "$1"
}

# As GitHub makes them from the headings.
anchors_of() {
  prose_of "$1" | sed -n 's/^#\+ //p' | LC_ALL=C sed 's/.*/\L&/; s/[^a-z0-9_ -]//g; s/ /-/g'
}

# check_link PAGE LINK
check_link() {
  local file=${2%%#*}
  file=$(realpath -m "$(dirname "$1")/${file:-$(basename "$1")}")
  [[ -e $file && $file == "$(realpath "$manual")"/* ]] || fail "$1 links to $2, which is not installed"
  [[ $2 != *'#'* ]] || grep -qx -- "${2#*#}" <<<"$(anchors_of "$file")" ||
    fail "$1 links to $2, which has no such heading"
}

for page in "$manual"/*.md "$manual"/docs/*.md; do
  while read -r link; do
    [[ $link == https://* ]] || check_link "$page" "$link"
  done < <(prose_of "$page" | grep -oP '\]\(\K[^)]+')
done
for page in "$manual"/docs/*.md; do
  grep -q "(docs/${page##*/}" "$manual/README.md" || fail "the README does not list $page"
done
while read -r mention; do
  check_link "$manual/README.md" "$mention"
done < <(grep -rIohE --exclude-dir=release 'docs/[a-z]+\.md(#[a-z-]+)?' \
  "$root"/{bench,cmake,dev,examples,godot,python,shaders,src,tests} | sort -u)

run_embedding "$manual/docs"
run_scenes "$manual/docs"
load_examples "$manual"/docs/{cameras,gears,scenes,trails}.md
