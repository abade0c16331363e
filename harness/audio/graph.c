#include "harness/audio/graph.h"

#include <glib.h>
#include <pipewire/pipewire.h>

#include <pipewire/extensions/metadata.h>

enum { ANSWER_PATIENCE_MS = 2000 };

typedef struct {
    uint32_t from, to;
} Link;

struct Graph {
    struct pw_loop *loop;
    struct pw_core *core;
    struct pw_registry *registry;
    struct spa_hook core_hook, registry_hook, settings_hook;
    uint32_t cookie;
    int answered;
    GHashTable *links;     // of Link, by ID
    GHashTable *recorders; // their IDs
    uint32_t usual_hz, forced_hz;
    char *allowed_hz; // "[ 44100, 48000 ]"
};

static uint32_t whole_number(const char *text) {
    uint32_t number = 0;
    spa_atou32(text, &number, 10);
    return number;
}

static int note_setting(void *data, G_GNUC_UNUSED uint32_t subject, const char *key,
                        G_GNUC_UNUSED const char *type, const char *value) {
    Graph *graph = data;
    if (spa_streq(key, "clock.rate")) {
        graph->usual_hz = whole_number(value);
    } else if (spa_streq(key, "clock.force-rate")) {
        graph->forced_hz = whole_number(value);
    } else if (spa_streq(key, "clock.allowed-rates")) {
        g_free(graph->allowed_hz);
        graph->allowed_hz = g_strdup(value);
    }
    return 0;
}

static void add_object(void *data, uint32_t id, G_GNUC_UNUSED uint32_t permissions,
                       const char *type, G_GNUC_UNUSED uint32_t version,
                       const struct spa_dict *properties) {
    Graph *graph = data;
    if (!properties)
        return;
    if (spa_streq(type, PW_TYPE_INTERFACE_Link)) {
        Link link = {whole_number(spa_dict_lookup(properties, PW_KEY_LINK_OUTPUT_NODE)),
                     whole_number(spa_dict_lookup(properties, PW_KEY_LINK_INPUT_NODE))};
        g_hash_table_insert(graph->links, GUINT_TO_POINTER(id), g_memdup2(&link, sizeof link));
    } else if (spa_streq(spa_dict_lookup(properties, PW_KEY_MEDIA_CLASS), "Stream/Input/Audio")) {
        g_hash_table_add(graph->recorders, GUINT_TO_POINTER(id));
    } else if (spa_streq(spa_dict_lookup(properties, PW_KEY_METADATA_NAME), "settings")) {
        static const struct pw_metadata_events events = {PW_VERSION_METADATA_EVENTS, note_setting};
        struct pw_metadata *settings =
            pw_registry_bind(graph->registry, id, type, PW_VERSION_METADATA, 0);
        pw_metadata_add_listener(settings, &graph->settings_hook, &events, graph);
    }
}

// A recorder may go a moment before its links.
static gboolean leads_to(G_GNUC_UNUSED void *id, void *link, void *node) {
    return ((const Link *)link)->to == GPOINTER_TO_UINT(node);
}

static void remove_object(void *data, uint32_t id) {
    Graph *graph = data;
    g_hash_table_remove(graph->links, GUINT_TO_POINTER(id));
    if (g_hash_table_remove(graph->recorders, GUINT_TO_POINTER(id)))
        g_hash_table_foreach_remove(graph->links, leads_to, GUINT_TO_POINTER(id));
}

static void note_core(void *graph, const struct pw_core_info *info) {
    ((Graph *)graph)->cookie = info->cookie;
}

static void note_answer(void *graph, G_GNUC_UNUSED uint32_t id, int question) {
    ((Graph *)graph)->answered = question;
}

static bool catch_up(Graph *graph) {
    int question = pw_core_sync(graph->core, PW_ID_CORE, 0);
    while (graph->answered != question)
        if (pw_loop_iterate(graph->loop, ANSWER_PATIENCE_MS) <= 0)
            return false;
    return true;
}

Graph *graph_connect(uint32_t cookie) {
    pw_init(NULL, NULL);
    Graph *graph = g_new0(Graph, 1);
    graph->links = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    graph->recorders = g_hash_table_new(NULL, NULL);
    graph->loop = pw_loop_new(NULL);
    struct pw_context *context = graph->loop ? pw_context_new(graph->loop, NULL, 0) : NULL;
    graph->core = context ? pw_context_connect(context, NULL, 0) : NULL;
    if (!graph->core)
        return NULL;

    static const struct pw_core_events core_events = {PW_VERSION_CORE_EVENTS, .info = note_core,
                                                      .done = note_answer};
    static const struct pw_registry_events registry_events = {PW_VERSION_REGISTRY_EVENTS,
                                                              add_object, remove_object};
    pw_core_add_listener(graph->core, &graph->core_hook, &core_events, graph);
    graph->registry = pw_core_get_registry(graph->core, PW_VERSION_REGISTRY, 0);
    pw_registry_add_listener(graph->registry, &graph->registry_hook, &registry_events, graph);
    pw_loop_enter(graph->loop);
    bool has_objects = catch_up(graph);
    bool has_settings = has_objects && catch_up(graph);
    return has_settings && graph->cookie == cookie ? graph : NULL;
}

int graph_file(const Graph *graph) {
    return pw_loop_get_fd(graph->loop);
}

void graph_update(Graph *graph) {
    pw_loop_iterate(graph->loop, 0);
}

double graph_rate_hz(const Graph *graph, double wanted_hz) {
    if (graph->forced_hz)
        return graph->forced_hz;
    g_autofree char *wanted = g_strdup_printf("\\b%.0f\\b", wanted_hz);
    bool allowed = graph->allowed_hz && g_regex_match_simple(wanted, graph->allowed_hz, 0, 0);
    return allowed || !graph->usual_hz ? wanted_hz : graph->usual_hz;
}

bool graph_is_patched(const Graph *graph, uint32_t sink_node) {
    GHashTableIter links;
    g_hash_table_iter_init(&links, graph->links);
    for (const Link *link; g_hash_table_iter_next(&links, NULL, (void **)&link);)
        if (link->from == sink_node &&
            !g_hash_table_contains(graph->recorders, GUINT_TO_POINTER(link->to)))
            return true;
    return false;
}
