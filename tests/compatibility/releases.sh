# shellcheck shell=bash
# Sourced after tests/setup.sh. Each line of releases.txt is a version and its commit.

# unpack_releases FOLDER: takes each release from git's history into FOLDER/VERSION.
unpack_releases() {
    local version commit
    rm -rf "$1"
    mkdir -p "$1"
    while read -r version commit; do
        if git cat-file -e "$commit" 2>/dev/null; then
            git archive "--prefix=$version/" "$commit" | tar -x -C "$1"
        else
            skipped "release $version, since this checkout lacks its commit $commit." \
                "In a shallow clone, run: git fetch --unshallow"
        fi
    done <"$ROOT/tests/compatibility/releases.txt"
}
