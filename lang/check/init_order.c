// init_order.c: Spec, "Package initialization". The next variable to be initialised is always the
// earliest one that depends, directly or through functions, on none that is still waiting.
#include "lang/check/checker.h"

typedef struct Node {
    Object *variable; // the first of those that one expression initialises
    int order, waits_for;
    LIST(struct Node *) dependents;
} Node;
typedef LIST(Node *) Nodes;

static Object *first_of_spec(Object *variable) {
    return variable->declaration->lhs.at[0]->object;
}

// Makes node wait for each variable that `from` mentions. seen_by marks what node has met.
static void add_dependencies(Node *node, Object *from, Map *nodes, Map *seen_by) {
    FOR_EACH(object, from->references) {
        object = object->kind == OBJECT_VAR ? first_of_spec(object) : object;
        if (map_get(seen_by, object) == node)
            continue;
        map_put(seen_by, object, node);
        Node *needed = map_get(nodes, object);
        if (needed) {
            PUSH(needed->dependents, node);
            node->waits_for++;
        } else if (object->kind == OBJECT_FUNC) {
            add_dependencies(node, object, nodes, seen_by);
        }
    }
}

// The nodes that are ready, as a binary heap with the earliest on top.
static void push_ready(Nodes *heap, Node *node) {
    PUSH(*heap, node);
    int i = heap->count - 1;
    for (; i > 0 && heap->at[(i - 1) / 2]->order > node->order; i = (i - 1) / 2)
        heap->at[i] = heap->at[(i - 1) / 2];
    heap->at[i] = node;
}

static Node *pop_ready(Nodes *heap) {
    Node *top = heap->at[0], *last = heap->at[--heap->count];
    int i = 0;
    for (int child; (child = 2 * i + 1) < heap->count; i = child) {
        child += child + 1 < heap->count && heap->at[child + 1]->order < heap->at[child]->order;
        if (last->order < heap->at[child]->order)
            break;
        heap->at[i] = heap->at[child];
    }
    heap->at[i] = last;
    return top;
}

// Extends the path, if it can, until its last declaration refers to its first.
static bool close_cycle(Objects *path, Map *seen) {
    Object *from = LAST(*path);
    FOR_EACH(next, from->references) {
        next = next->kind == OBJECT_VAR ? first_of_spec(next) : next;
        if (next == path->at[0])
            return true;
        if (map_get(seen, next) || next->type == INVALID)
            continue;
        map_put(seen, next, next);
        PUSH(*path, next);
        if (close_cycle(path, seen))
            return true;
        path->count--;
    }
    return false;
}

// A cycle that has left a type unknown has been reported already.
static void find_cycle(Nodes all) {
    FOR_EACH(node, all) {
        Objects path = {0};
        PUSH(path, node->variable);
        if (node->waits_for > 0 && node->variable->type != INVALID && close_cycle(&path, &(Map){0}))
            return report_cycle(path, 0);
    }
}

void order_initialisation(Package *package) {
    Nodes all = {0}, ready = {0};
    Map nodes = {0}, seen_by = {0};
    FOR_EACH(object, package->objects) {
        if (object->kind == OBJECT_VAR && object == first_of_spec(object)) {
            PUSH(all, NEW(Node, object, .order = object_index));
            map_put(&nodes, object, LAST(all));
        }
    }
    FOR_EACH(node, all) {
        add_dependencies(node, node->variable, &nodes, &seen_by);
        if (node->waits_for == 0)
            push_ready(&ready, node);
    }
    Stmts steps = {0};
    while (ready.count > 0) {
        Node *node = pop_ready(&ready);
        if (node->variable->declaration->rhs.count > 0)
            PUSH(steps, node->variable->declaration);
        FOR_EACH(dependent, node->dependents) {
            if (--dependent->waits_for == 0)
                push_ready(&ready, dependent);
        }
    }
    find_cycle(all);
    package->initialiser =
        NEW(Func, .body = new_block(STMT_BLOCK, package->span, steps), .span = package->span,
            .type = func_type((Types){0}, (Types){0}, false), .is_checked = true);
}
