# Tab completion for accord.
function __accord_complete
    set -l before (commandline -opc)
    set -l last (commandline -ct)
    set -e before[1]
    accord completion fish -- $before "$last" 2>/dev/null
    or __fish_complete_path "$last"
end
complete -c accord --no-files --keep-order --arguments '(__accord_complete)'
