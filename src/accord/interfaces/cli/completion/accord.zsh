
# Tab completion for accord.
_accord() {
    local -a choices
    choices=(${(f)"$(accord completion zsh -- "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
    _describe accord choices || _files
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }
compdef _accord accord
