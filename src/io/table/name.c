#include "io/table/name.h"

static bool is_capital(char c) {
    return c != ks_lower(c);
}

/* The micro sign and the Greek mu in UTF-8, and the micro sign in Latin-1. */
static bool take_micro(ks_text *text) {
    return ks_text_take(text, ks_text_of("\xc2\xb5")) ||
           ks_text_take(text, ks_text_of("\xce\xbc")) || ks_text_skip(text, '\xb5');
}

/* Splits at punctuation and at changes of case: "VXSplined" gives "vx splined". */
static void add_words(char words[KS_NAME_BYTES], ks_text text) {
    size_t length = strlen(words);
    char before = ' ';
    while (text.at < text.end && length + 2 < KS_NAME_BYTES) {
        const char c = take_micro(&text) ? 'u' : *text.at++;
        if ((uint8_t)c >= 0xc3 && (uint8_t)c <= 0xcd) { /* in UTF-8, a letter with an accent */
            text.at += (ks_text_peek(text) & 0xc0) == 0x80;
            continue;
        }
        const char after = ks_text_peek(text);
        if (!ks_is_letter(c) && !ks_is_digit(c)) {
            before = ' ';
            continue;
        }
        const bool starts_word =
            before == ' ' ||
            (is_capital(c) && (!is_capital(before) || (ks_is_letter(after) && !is_capital(after))));
        if (starts_word && length)
            words[length++] = ' ';
        words[length++] = ks_lower(c);
        before = c;
    }
    words[length] = '\0';
}

static bool mentions_rate(ks_text text) {
    for (; text.at < text.end; text.at++) {
        ks_text rest = text;
        if (ks_text_take(&rest, ks_text_of("m/s")) || ks_text_take(&rest, ks_text_of("d/s")) ||
            ks_text_take(&rest, ks_text_of("s^-")))
            return true;
    }
    return false;
}

bool ks_name_is_blank(ks_text text) {
    return ks_text_is_empty(text) || ks_text_take(&text, ks_text_of("Unnamed: "));
}

void ks_name_add_note(ks_name *name, ks_text note) {
    add_words(name->note, note);
    name->is_rate |= mentions_rate(note);
}

void ks_name_init(ks_name *name, ks_text text) {
    *name = (ks_name){.is_rate = mentions_rate(text)};
    memcpy(name->text, text.at, KS_MIN(ks_text_length(text), sizeof name->text - 1));
    while (text.at < text.end) {
        ks_text outside = {text.at, text.at};
        while (outside.end < text.end && *outside.end != '(' && *outside.end != '[')
            outside.end++;
        add_words(name->words, outside);
        text.at = outside.end;
        if (text.at < text.end) {
            const char closing = *text.at++ == '(' ? ')' : ']';
            const ks_text inside = ks_text_cut(&text, closing);
            add_words(ks_text_in(inside, "x y z") ? name->words : name->note, inside);
        }
    }
}

ks_key ks_name_key(const ks_name *name, ks_quantity quantity) {
    ks_key key = {.unit = KS_NO_UNIT};
    for (ks_text rest = ks_text_of(name->note); rest.at < rest.end && !key.unit.label;)
        key.unit = ks_unit_find(ks_text_cut(&rest, ' '), quantity);

    size_t length = 0;
    for (ks_text rest = ks_text_of(name->words); rest.at < rest.end;) {
        const ks_text word = ks_text_cut(&rest, ' ');
        if (length && !key.unit.label && (key.unit = ks_unit_find(word, quantity)).label)
            continue;
        memcpy(key.text + length, word.at, ks_text_length(word));
        length += ks_text_length(word);
    }
    return key;
}

bool ks_name_has_word(const ks_name *name, const char *list) {
    for (ks_text rest = ks_text_of(name->words); rest.at < rest.end;)
        if (ks_text_in(ks_text_cut(&rest, ' '), list))
            return true;
    return false;
}

int ks_name_find(const ks_name *names, size_t count, ks_text text) {
    for (size_t i = 0; i < count; i++)
        if (ks_text_equal(text, ks_text_of(names[i].text)))
            return (int)i;
    ks_name wanted;
    ks_name_init(&wanted, text);
    const ks_key key = ks_name_key(&wanted, KS_QUANTITY_NONE);
    for (size_t i = 0; i < count && *key.text; i++)
        if (strcmp(key.text, ks_name_key(&names[i], KS_QUANTITY_NONE).text) == 0)
            return (int)i;
    return -1;
}
