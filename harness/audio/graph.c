#include "harness/audio/graph.h"

#include "stimuli/dsp/decibels.h"

#include <glib.h>
#include <pipewire/pipewire.h>

#include <pipewire/extensions/metadata.h>
#include <spa/param/audio/raw.h>
#include <spa/param/props.h>
#include <spa/pod/builder.h>
#include <spa/pod/parser.h>

enum { ANSWER_PATIENCE_MS = 2000, POD_BYTES = 2048 };

typedef struct {
    float values[SPA_AUDIO_MAX_CHANNELS];
    uint32_t count;
} Gains;

// Mixers show the first. The second is the part of that which is left to software.
typedef struct {
    Gains shown, soft;
} Volumes;

typedef enum { SINK, STREAM, RECORDER, CARD, INPUT_PORT, OUTPUT_PORT, LINK, OTHER } ObjectKind;

typedef struct {
    ObjectKind kind;
    uint32_t owner; // of a port, its node; of a sink, its card or 0
    union {
        struct {
            uint32_t from, to; // ports
        } link;
        char channel[32]; // of a port, such as "FL"
        struct {
            Volumes volumes;
            float master;
            bool is_muted, uses_soft;
            uint32_t route; // its number among its card's
        } node;
    };
    GHashTable *routes; // of a card: Volumes by number
    struct pw_proxy *proxy;
    struct spa_hook hook;
} Object;

struct Graph {
    struct pw_loop *loop;
    struct pw_core *core;
    struct pw_registry *registry;
    struct spa_hook core_hook, registry_hook, settings_hook;
    uint32_t cookie;
    int answered;
    GHashTable *objects; // by ID
    uint32_t usual_hz, forced_hz;
    char *allowed_hz; // "[ 44100, 48000 ]"
};

// ---- Following the graph

static uint32_t whole_number(const char *text) {
    uint32_t number = 0;
    spa_atou32(text, &number, 10);
    return number;
}

static uint32_t number_property(const struct spa_dict *properties, const char *key) {
    return whole_number(spa_dict_lookup(properties, key));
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

static Gains read_gains(const struct spa_pod *properties, uint32_t key) {
    Gains gains = {0};
    const struct spa_pod_prop *array = spa_pod_find_prop(properties, NULL, key);
    if (array)
        gains.count =
            spa_pod_copy_array(&array->value, SPA_TYPE_Float, gains.values, SPA_AUDIO_MAX_CHANNELS);
    return gains;
}

static Volumes read_volumes(const struct spa_pod *properties) {
    return (Volumes){read_gains(properties, SPA_PROP_channelVolumes),
                     read_gains(properties, SPA_PROP_softVolumes)};
}

static bool gains_differ(const Gains *first, const Gains *second) {
    for (uint32_t i = 0; i < MIN(first->count, second->count); i++)
        if (first->values[i] != second->values[i])
            return true;
    return false;
}

// A node applies whichever of its two volumes was set last, and does not say which.
static void note_node_volumes(void *data, G_GNUC_UNUSED int question, G_GNUC_UNUSED uint32_t kind,
                              G_GNUC_UNUSED uint32_t index, G_GNUC_UNUSED uint32_t next,
                              const struct spa_pod *properties) {
    Object *object = data;
    Volumes now = read_volumes(properties), *before = &object->node.volumes;
    if (now.shown.count == 0)
        return;
    if (gains_differ(&now.soft, &before->soft))
        object->node.uses_soft = true;
    else if (gains_differ(&now.shown, &before->shown))
        object->node.uses_soft = false;
    *before = now;
    spa_pod_parse_object(properties, SPA_TYPE_OBJECT_Props, NULL, SPA_PROP_volume,
                         SPA_POD_OPT_Float(&object->node.master), SPA_PROP_softMute,
                         SPA_POD_OPT_Bool(&object->node.is_muted));
}

static void note_node(void *data, const struct pw_node_info *info) {
    Object *object = data;
    if (info->change_mask & PW_NODE_CHANGE_MASK_PROPS && info->props) {
        object->owner = number_property(info->props, PW_KEY_DEVICE_ID);
        object->node.route = number_property(info->props, "card.profile.device");
    }
}

static void note_route(void *card, G_GNUC_UNUSED int question, G_GNUC_UNUSED uint32_t kind,
                       G_GNUC_UNUSED uint32_t index, G_GNUC_UNUSED uint32_t next,
                       const struct spa_pod *route) {
    GHashTable *routes = ((Object *)card)->routes;
    int32_t number;
    const struct spa_pod *properties;
    if (spa_pod_parse_object(route, SPA_TYPE_OBJECT_ParamRoute, NULL, SPA_PARAM_ROUTE_device,
                             SPA_POD_Int(&number), SPA_PARAM_ROUTE_props,
                             SPA_POD_PodObject(&properties)) < 0)
        return;
    Volumes volumes = read_volumes(properties);
    g_hash_table_insert(routes, GINT_TO_POINTER(number), g_memdup2(&volumes, sizeof volumes));
}

static ObjectKind kind_of(const char *type, const struct spa_dict *properties) {
    if (spa_streq(type, PW_TYPE_INTERFACE_Link))
        return LINK;
    if (spa_streq(type, PW_TYPE_INTERFACE_Device))
        return CARD;
    if (spa_streq(type, PW_TYPE_INTERFACE_Port))
        return spa_streq(spa_dict_lookup(properties, PW_KEY_PORT_DIRECTION), "in") ? INPUT_PORT
                                                                                   : OUTPUT_PORT;
    const char *class = spa_dict_lookup(properties, PW_KEY_MEDIA_CLASS);
    if (!spa_streq(type, PW_TYPE_INTERFACE_Node))
        return OTHER;
    return spa_streq(class, "Audio/Sink")            ? SINK
           : spa_streq(class, "Stream/Output/Audio") ? STREAM
           : spa_streq(class, "Stream/Input/Audio")  ? RECORDER
                                                     : OTHER;
}

static void follow_volumes(Graph *graph, Object *object, uint32_t id, const char *type) {
    static const struct pw_node_events node_events = {PW_VERSION_NODE_EVENTS, note_node,
                                                      note_node_volumes};
    static const struct pw_device_events card_events = {PW_VERSION_DEVICE_EVENTS,
                                                        .param = note_route};
    if (object->kind == CARD) {
        void *proxy = object->proxy =
            pw_registry_bind(graph->registry, id, type, PW_VERSION_DEVICE, 0);
        object->routes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        pw_device_add_listener(proxy, &object->hook, &card_events, object);
        pw_device_subscribe_params(proxy, (uint32_t[]){SPA_PARAM_Route}, 1);
    } else {
        void *proxy = object->proxy =
            pw_registry_bind(graph->registry, id, type, PW_VERSION_NODE, 0);
        object->node.master = 1;
        pw_node_add_listener(proxy, &object->hook, &node_events, object);
        pw_node_subscribe_params(proxy, (uint32_t[]){SPA_PARAM_Props}, 1);
    }
}

static void add_object(void *data, uint32_t id, G_GNUC_UNUSED uint32_t permissions,
                       const char *type, G_GNUC_UNUSED uint32_t version,
                       const struct spa_dict *properties) {
    Graph *graph = data;
    if (!properties)
        return;
    Object *object = g_new0(Object, 1);
    object->kind = kind_of(type, properties);
    g_hash_table_insert(graph->objects, GUINT_TO_POINTER(id), object);
    if (object->kind == LINK) {
        object->link.from = number_property(properties, PW_KEY_LINK_OUTPUT_PORT);
        object->link.to = number_property(properties, PW_KEY_LINK_INPUT_PORT);
    } else if (object->kind == INPUT_PORT || object->kind == OUTPUT_PORT) {
        const char *channel = spa_dict_lookup(properties, PW_KEY_AUDIO_CHANNEL);
        g_strlcpy(object->channel, channel ? channel : "", sizeof object->channel);
        object->owner = number_property(properties, PW_KEY_NODE_ID);
    } else if (object->kind == SINK || object->kind == STREAM || object->kind == CARD) {
        follow_volumes(graph, object, id, type);
    } else if (spa_streq(spa_dict_lookup(properties, PW_KEY_METADATA_NAME), "settings")) {
        static const struct pw_metadata_events events = {PW_VERSION_METADATA_EVENTS, note_setting};
        struct pw_metadata *settings =
            pw_registry_bind(graph->registry, id, type, PW_VERSION_METADATA, 0);
        pw_metadata_add_listener(settings, &graph->settings_hook, &events, graph);
    }
}

static void object_free(void *data) {
    Object *object = data;
    if (object->proxy) {
        spa_hook_remove(&object->hook);
        pw_proxy_destroy(object->proxy);
    }
    g_clear_pointer(&object->routes, g_hash_table_unref);
    g_free(object);
}

static void remove_object(void *graph, uint32_t id) {
    g_hash_table_remove(((Graph *)graph)->objects, GUINT_TO_POINTER(id));
}

static void note_core(void *graph, const struct pw_core_info *info) {
    ((Graph *)graph)->cookie = info->cookie;
}

static void note_answer(void *graph, G_GNUC_UNUSED uint32_t id, int question) {
    ((Graph *)graph)->answered = question;
}

static bool await_answer(Graph *graph) {
    int question = pw_core_sync(graph->core, PW_ID_CORE, 0);
    while (graph->answered != question)
        if (pw_loop_iterate(graph->loop, ANSWER_PATIENCE_MS) <= 0)
            return false;
    return true;
}

// The first answer brings the objects, and the second what they have to tell.
void graph_catch_up(Graph *graph) {
    if (await_answer(graph))
        await_answer(graph);
}

Graph *graph_connect(void) {
    pw_init(NULL, NULL);
    Graph *graph = g_new0(Graph, 1);
    graph->objects = g_hash_table_new_full(NULL, NULL, NULL, object_free);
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
    graph_catch_up(graph);
    return graph;
}

int graph_file(const Graph *graph) {
    return pw_loop_get_fd(graph->loop);
}

void graph_update(Graph *graph) {
    pw_loop_iterate(graph->loop, 0);
}

// ---- What it shows

// Gives an object of no kind for one that has gone.
static const Object *find(const Graph *graph, uint32_t id) {
    static const Object none = {OTHER, .node.master = 1};
    const Object *object = g_hash_table_lookup(graph->objects, GUINT_TO_POINTER(id));
    return object ? object : &none;
}

// The objects of a kind, and of an owner unless that is PW_ID_ANY.
static GPtrArray *select_objects(const Graph *graph, ObjectKind kind, uint32_t owner) {
    GPtrArray *chosen = g_ptr_array_new();
    GHashTableIter objects;
    g_hash_table_iter_init(&objects, graph->objects);
    for (Object *object; g_hash_table_iter_next(&objects, NULL, (void **)&object);)
        if (object->kind == kind && (owner == PW_ID_ANY || object->owner == owner))
            g_ptr_array_add(chosen, object);
    return chosen;
}

uint32_t graph_cookie(const Graph *graph) {
    return graph->cookie;
}

bool graph_has_sinks(const Graph *graph) {
    g_autoptr(GPtrArray) sinks = select_objects(graph, SINK, PW_ID_ANY);
    return sinks->len > 0;
}

double graph_rate_hz(const Graph *graph, double wanted_hz) {
    if (graph->forced_hz)
        return graph->forced_hz;
    g_autofree char *wanted = g_strdup_printf("\\b%.0f\\b", wanted_hz);
    bool allowed = graph->allowed_hz && g_regex_match_simple(wanted, graph->allowed_hz, 0, 0);
    return allowed || !graph->usual_hz ? wanted_hz : graph->usual_hz;
}

// The links on which a node's sound goes anywhere but to a recorder.
static GPtrArray *outlets(const Graph *graph, uint32_t node) {
    GPtrArray *links = select_objects(graph, LINK, PW_ID_ANY);
    for (guint i = links->len; i-- > 0;) {
        const Object *link = links->pdata[i], *port = find(graph, link->link.to);
        // A recorder may go a moment before its links.
        bool is_heard = port->kind == INPUT_PORT && find(graph, port->owner)->kind != RECORDER &&
                        g_hash_table_contains(graph->objects, GUINT_TO_POINTER(port->owner));
        if (find(graph, link->link.from)->owner != node || !is_heard)
            g_ptr_array_remove_index_fast(links, i);
    }
    return links;
}

bool graph_is_patched(const Graph *graph, uint32_t sink_node) {
    g_autoptr(GPtrArray) links = outlets(graph, sink_node);
    return links->len > 0;
}

bool graph_is_mono(const Graph *graph, uint32_t sink_node) {
    g_autoptr(GPtrArray) ports = select_objects(graph, INPUT_PORT, sink_node);
    return ports->len == 1;
}

// A port whose channel the sink does not have may lead to any.
static bool leads_to_its_like(const Object *from, const Object *to, const GPtrArray *inputs) {
    for (size_t i = 0; i < inputs->len; i++)
        if (spa_streq(((const Object *)inputs->pdata[i])->channel, from->channel))
            return spa_streq(to->channel, from->channel);
    return true;
}

Wiring graph_wiring(const Graph *graph, uint32_t stream_node, uint32_t sink_node) {
    g_autoptr(GPtrArray) links = outlets(graph, stream_node);
    g_autoptr(GPtrArray) outputs = select_objects(graph, OUTPUT_PORT, stream_node);
    g_autoptr(GPtrArray) inputs = select_objects(graph, INPUT_PORT, sink_node);
    // The PulseAudio face can still show a stream on a sink that has gone, after it has been moved.
    if (links->len == 0 || inputs->len == 0)
        return WIRED_TO_NOTHING;
    g_autoptr(GHashTable) ports = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < links->len; i++) {
        const Object *link = links->pdata[i];
        const Object *from = find(graph, link->link.from), *to = find(graph, link->link.to);
        if (to->owner != sink_node || !leads_to_its_like(from, to, inputs) ||
            !g_hash_table_add(ports, (void *)from) || !g_hash_table_add(ports, (void *)to))
            return WIRED_OTHERWISE;
    }
    return links->len == outputs->len ? WIRED_STRAIGHT : WIRED_OTHERWISE;
}

// A card's mixer keeps the volumes of its sinks, and tells each what is left for it to do. NULL
// where there is no card, or it does not tell.
static const Volumes *route_volumes(const Graph *graph, const Object *sink) {
    GHashTable *routes = find(graph, sink->owner)->routes;
    const Volumes *volumes =
        routes ? g_hash_table_lookup(routes, GUINT_TO_POINTER(sink->node.route)) : NULL;
    return volumes && volumes->soft.count > 0 ? volumes : NULL;
}

static double ratio(const Gains *applied, const Gains *meant, size_t channel) {
    bool is_known = channel < MIN(applied->count, meant->count) && meant->values[channel] > 0;
    return is_known ? (double)applied->values[channel] / meant->values[channel] : 1;
}

double graph_hidden_gain_db(const Graph *graph, uint32_t node, size_t channel) {
    const Object *object = find(graph, node);
    if (object->kind != SINK && object->kind != STREAM)
        return 0;
    const Volumes *own = &object->node.volumes, *route = route_volumes(graph, object);
    bool uses_soft = route || (object->node.uses_soft && !object->owner);
    double gain = uses_soft ? ratio(&own->soft, route ? &route->soft : &own->shown, channel) : 1;
    return uses_soft && object->node.is_muted ? -INFINITY : gain_to_db(gain * object->node.master);
}

static void add_gains(struct spa_pod_builder *builder, uint32_t key, const Gains *gains) {
    spa_pod_builder_prop(builder, key, 0);
    spa_pod_builder_array(builder, sizeof(float), SPA_TYPE_Float, gains->count, gains->values);
}

void graph_enforce_volume(Graph *graph, uint32_t sink_node) {
    Object *sink = g_hash_table_lookup(graph->objects, GUINT_TO_POINTER(sink_node));
    if (!sink || sink->kind != SINK)
        return;
    const Volumes *route = route_volumes(graph, sink);
    Gains meant = route ? route->soft : sink->node.volumes.soft;
    for (uint32_t i = 0; !route && i < meant.count; i++)
        meant.values[i] = 1;
    if (!gains_differ(&meant, &sink->node.volumes.soft) || (!route && sink->owner))
        return;
    uint8_t memory[POD_BYTES];
    struct spa_pod_builder builder = SPA_POD_BUILDER_INIT(memory, sizeof memory);
    struct spa_pod_frame frame;
    spa_pod_builder_push_object(&builder, &frame, SPA_TYPE_OBJECT_Props, SPA_PARAM_Props);
    add_gains(&builder, SPA_PROP_channelVolumes, route ? &route->shown : &sink->node.volumes.shown);
    if (route)
        add_gains(&builder, SPA_PROP_softVolumes, &route->soft);
    pw_node_set_param((struct pw_node *)sink->proxy, SPA_PARAM_Props, 0,
                      spa_pod_builder_pop(&builder, &frame));
    graph_catch_up(graph);
    sink->node.uses_soft = false;
}
