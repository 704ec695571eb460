#!/bin/sh
# Puts this folder's Recomposer in your applications menu. With --remove, takes it out again.
set -eu
here=$(dirname "$(readlink -f "$0")")
menu=${XDG_DATA_HOME:-$HOME/.local/share}/applications

case ${1-} in
"")
    # A desktop entry escapes twice: once for the command line, and once for the file.
    command=$(printf '%s' "$here/recomposer" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    icon=$(printf '%s' "$here/recomposer.png" | sed 's/\\/\\\\/g')
    mkdir -p "$menu"
    {
        grep -v -e ^Icon= -e ^Exec= "$here/recomposer.desktop"
        printf 'Icon=%s\nExec="%s" %%F\n' "$icon" "$command"
    } >"$menu/recomposer.desktop"
    echo "Recomposer is in your applications menu. If you move this folder, run this again."
    ;;
--remove)
    rm -f "$menu/recomposer.desktop"
    echo "Recomposer is no longer in your applications menu."
    ;;
*)
    echo "Usage: $0 [--remove]" >&2
    exit 2
    ;;
esac
update-desktop-database "$menu" 2>/dev/null || true # for "Open With"; not every desktop has it
