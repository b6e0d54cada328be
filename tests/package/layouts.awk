# Turns public headers, without their comments, into a program that prints their layouts.
BEGIN { print "int main(void) {" }
END { print "}" }

/^typedef struct ks_[a-z0-9_]* \{/ {
    type = $3
    printf "printf(\"struct %s %%zu\\n\", sizeof(%s));\n", type, type
    next
}
/^\}/ { type = "" }

type && (text = text $0) ~ /;/ {
    if (match(text, /\(\*[a-z0-9_]+/))
        text = substr(text, RSTART, RLENGTH)
    gsub(/\[[^]]*\]|;.*/, "", text)
    count = split(text, names, ",")
    for (i = 1; i <= count; i++) {
        sub(/.*[ *]/, "", names[i])
        printf "printf(\"struct %s   %s at %%zu\\n\", offsetof(%s, %s));\n", type, names[i], type, names[i]
    }
    text = ""
}

/^ +KS_[A-Z0-9_]+ =/ { printf "printf(\"constant %s %%d\\n\", %s);\n", $1, $1 }
