# Completion for rook, which itself says what may follow the line.

function __rook_replies
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l program (string replace --regex '^~' $HOME -- $words[1])
    $program complete-line -- (string join ' ' -- (string escape -- $words) "$typed") 2>/dev/null
end

function __rook_choices
    set -l typed (commandline --current-token --cut-at-cursor)
    set -l flag (string match --regex -- '^--[^=]*=' "$typed")
    set -l replies (__rook_replies)
    if contains -- :folders $replies
        set replies (__fish_complete_directories (string replace --regex -- '^--[^=]*=' '' "$typed"))
    end
    string match --invert -- '*:files' "$flag"$replies
end

complete --command rook --no-files --arguments '(__rook_choices)'
complete --command rook --force-files --condition 'contains -- :files (__rook_replies)'
