#include "analysis/score/outcome.h"
#include "estimators/method.h"
#include "harness/store/devices.h"
#include "harness/study/destination.h"
#include "harness/study/study_files.h"
#include "harness/study/study_state.h"
#include "harness/study/texts.h"

#include <math.h>

Study *study_open(const char *folder, StudyAccess access, GError **error) {
    g_autofree char *path = path_within(folder, DATABASE_FILE);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_null(error,
                         "%s is not a study: found no " DATABASE_FILE " in it. "
                         "Name a study's folder, or make one with 'earshot init'",
                         folder);
    Store *store = store_open(path, access == STUDY_WRITE, error);
    if (!store)
        return NULL;
    Study *study = g_new(Study, 1);
    *study = (Study){.folder = g_strdup(folder), .store = store, .warnings = texts_new()};
    return study;
}

void study_free(Study *study) {
    g_clear_pointer(&study->protocol, protocol_free);
    g_clear_pointer(&study->made, g_ptr_array_unref);
    g_ptr_array_unref(study->warnings);
    store_free(study->store);
    g_free(study->protocol_text);
    g_free(study->folder);
    g_free(study);
}

const char *study_folder(const Study *study) {
    return study->folder;
}

bool study_is_simulated(const Study *study) {
    return store_is_simulated(study->store);
}

const GPtrArray *study_warnings(const Study *study) {
    return study->warnings;
}

Protocol *parse_known_protocol(const char *text, const char *name, GError **error) {
    g_auto(GStrv) methods = method_names();
    Vocabulary vocabulary = {(const char *const *)methods, outcome_names()};
    return protocol_parse(text, name, &vocabulary, error);
}

const Protocol *study_protocol(Study *study, GError **error) {
    g_autofree char *path = path_within(study->folder, PROTOCOL_FILE);
    if (!study->protocol_text)
        study->protocol_text = protocol_read_text(path, error);
    if (study->protocol_text && !study->protocol)
        study->protocol = parse_known_protocol(study->protocol_text, path, error);
    return study->protocol;
}

static bool is_study_material(Study *study, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *measured = path_within(study->folder, MEASURED_FOLDER);
    bool found = is_same_file(folder, measured);
    if (!study_protocol(study, NULL))
        return found;
    g_autoptr(GPtrArray) files = protocol_files(study->protocol);
    for (size_t i = 0; i < files->len && !found; i++) {
        g_autofree char *file = path_within(study->folder, *(char **)files->pdata[i]);
        found = is_same_file(path, file);
    }
    return found;
}

bool study_check_destination(Study *study, const char *path, GError **error) {
    if (is_study_material(study, path))
        return fail(error, "will not write %s: it is a study's own file. Choose another name",
                    path);
    return check_destination(path, NULL, error);
}

bool study_begin_batch(Study *study, GError **error) {
    store_begin(study->store);
    if (store_check(study->store, error))
        return true;
    store_roll_back(study->store);
    return false;
}

bool study_commit_batch(Study *study, GError **error) {
    return store_commit(study->store, error);
}

bool study_remembered_device(Study *study, const char *id, char **name, char **host_api,
                             char **sink, GError **error) {
    store_last_device(study->store, id, name, host_api, sink);
    return store_check(study->store, error);
}

bool study_check_calibration(Study *study, const DeviceFacts *device, GError **error) {
    Store *store = study->store;
    bool lacks_one = store_has_calibrations(store) && !store_find_calibration(store, device).id;
    double volume_db = store_calibrated_volume_db(store, device);
    if (!store_check(store, error))
        return false;
    if (lacks_one && !isnan(volume_db))
        return fail(error,
                    "the volume of %s is %.1f dB, but it was calibrated at %.1f dB. Set it back, "
                    "or run 'earshot calibrate'",
                    device->sink, device->sink_volume_db, volume_db);
    return !lacks_one || fail(error,
                              "this study is calibrated, but not for %s. Use the calibrated "
                              "device, or run 'earshot calibrate'",
                              device->sink ? device->sink : device->name);
}

bool study_calibrate(Study *study, const DeviceFacts *device, double signal_dbfs,
                     double meter_db_spl, GError **error) {
    store_begin(study->store);
    store_add_calibration(study->store, device, signal_dbfs, meter_db_spl);
    return store_commit(study->store, error);
}
