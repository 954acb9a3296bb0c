// type_string.c: writes types out, for people and for the linker.
#include <string.h>

#include "lang/tree.h"

typedef struct {
    Text text;
    TypeStyle style;
    bool in_args; // %T names a type argument by its package's whole path
} Writer;

static void write_type(Writer *w, Type *t);

static void put(Writer *w, const char *text) {
    text_add(&w->text, text, strlen(text));
}

static void write_list(Writer *w, Types list, const char *separator, bool variadic) {
    FOR_EACH(t, list) {
        bool has_dots = variadic && t_index == list.count - 1 && t->kind == TYPE_SLICE;
        put(w, t_index > 0 ? separator : "");
        put(w, has_dots ? "..." : "");
        write_type(w, has_dots ? t->elem : t);
    }
}

// The first `outer` arguments are those of the function around a local type.
static void write_args(Writer *w, Types args, int outer) {
    if (args.count == 0)
        return;
    bool was_in_args = w->in_args;
    w->in_args = true;
    put(w, "[");
    FOR_EACH(arg, args) {
        put(w, arg_index == 0            ? ""
               : w->style == FOR_MESSAGE ? ", "
               : arg_index == outer      ? ";"
                                         : ",");
        write_type(w, arg);
    }
    put(w, "]");
    w->in_args = was_in_args;
}

static void write_signature(Writer *w, Type *t) {
    put(w, "(");
    write_list(w, t->params, ", ", t->variadic);
    put(w, t->results.count == 0 ? ")" : t->results.count == 1 ? ") " : ") (");
    write_list(w, t->results, ", ", false);
    put(w, t->results.count > 1 ? ")" : "");
}

static void write_package(Writer *w, const Package *package) {
    if (!package || (w->style == FOR_MESSAGE && strcmp(package->name, "main") == 0))
        return;
    bool whole = w->style == FOR_LINKER || (w->style == FOR_REFLECT && w->in_args);
    bool is_support = w->style != FOR_LINKER && strcmp(package->path, "internal/rt") == 0;
    text_printf(&w->text, "%s.", is_support ? "runtime" : whole ? package->path : package->name);
}

static void write_named(Writer *w, Type *t) {
    const Object *object = t->object;
    write_package(w, object->package);
    put(w, object->name);
    if (w->style == FOR_LINKER && object->package && !object->is_global) {
        Place place = place_of(object->span.start);
        text_printf(&w->text, "·%s:%d:%d", basename(place.source->path), place.line, place.column);
    }
    write_args(w, t->args, object->outer_params);
    if (w->style == FOR_REFLECT && w->in_args && object->local_number > 0)
        text_printf(&w->text, "·%d", object->local_number);
}

static void write_field(Writer *w, Field field, bool is_method) {
    if (w->style == FOR_LINKER || (w->style == FOR_REFLECT && (is_method || w->in_args)))
        write_package(w, field.package);
    if (!field.embedded || w->style == FOR_LINKER)
        text_printf(&w->text, "%s%s", field.name, is_method ? "" : field.embedded ? "=" : " ");
    (is_method ? write_signature : write_type)(w, field.type);
    if (field.tag)
        text_printf(&w->text, " %s", field.tag);
}

static void write_members(Writer *w, Type *t) {
    bool is_bare_union = t->restricted && t->fields.count == 0 && t->terms.count > 0;
    bool is_spaced = w->style == FOR_REFLECT;
    if (!is_bare_union)
        text_printf(&w->text, "%s%s{%s", t->kind == TYPE_STRUCT ? "struct" : "interface",
                    is_spaced ? " " : "", is_spaced && t->fields.count ? " " : "");
    FOR_EACH(field, t->fields) {
        put(w, field_index > 0 ? "; " : "");
        write_field(w, field, t->kind == TYPE_INTERFACE);
    }
    FOR_EACH(term, t->terms) {
        put(w, term_index > 0 ? " | " : is_bare_union ? "" : "; ");
        put(w, term.tilde ? "~" : "");
        write_type(w, term.type);
    }
    if (t->comparable && !t->restricted)
        put(w, t->fields.count ? "; comparable" : "comparable");
    if (!is_bare_union)
        put(w, is_spaced && t->fields.count ? " }" : "}");
}

static void write_type(Writer *w, Type *t) {
    static const char *const basics[] = {BASIC_TYPES(AS_TEXT)};
    static const char *const channels[] = {"chan ", "chan<- ", "<-chan "};
    switch (t->kind) {
    case TYPE_POINTER:
    case TYPE_SLICE:
        put(w, t->kind == TYPE_POINTER ? "*" : "[]");
        return write_type(w, t->elem);
    case TYPE_ARRAY:
        text_printf(&w->text, "[%ld]", t->length);
        return write_type(w, t->elem);
    case TYPE_MAP:
        put(w, "map[");
        write_type(w, t->key);
        put(w, "]");
        return write_type(w, t->elem);
    case TYPE_CHAN: {
        bool is_unclear =
            t->dir == CHAN_BOTH && t->elem->kind == TYPE_CHAN && t->elem->dir == CHAN_RECV_ONLY;
        text_printf(&w->text, "%s%s", channels[t->dir], is_unclear ? "(" : "");
        write_type(w, t->elem);
        return put(w, is_unclear ? ")" : "");
    }
    case TYPE_FUNC:
        put(w, "func");
        return write_signature(w, t);
    case TYPE_STRUCT:
    case TYPE_INTERFACE:
        return w->style != FOR_REFLECT && t == any_type() ? put(w, "any") : write_members(w, t);
    case TYPE_TUPLE:
        put(w, "(");
        write_list(w, t->results, ", ", false);
        return put(w, ")");
    case TYPE_NAMED:
        return write_named(w, t);
    case TYPE_PARAM:
        return put(w, t->object->name);
    default:
        return put(w, basics[t->kind]);
    }
}

const char *styled_type(Type *t, TypeStyle style) {
    Writer w = {.style = style};
    write_type(&w, t);
    return w.text.at;
}

const char *styled_type_args(Types args, TypeStyle style) {
    Writer w = {.style = style};
    put(&w, "");
    write_args(&w, args, 0);
    return w.text.at;
}

const char *kind_name(Type *t) {
    static const char *const kinds[] = {"pointer", "slice", "array",  "map",
                                        "chan",    "func",  "struct", "interface"};
    t = underlying(t);
    bool is_literal = t->kind >= TYPE_POINTER && t->kind <= TYPE_INTERFACE;
    return is_literal ? kinds[t->kind - TYPE_POINTER] : type_string(t);
}

const char *type_string(Type *t) {
    return styled_type(t, FOR_MESSAGE);
}
