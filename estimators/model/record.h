// What a model file records of its making. A record does not own what it points to.
#pragma once

#include "common/pool.h"
#include "estimators/method.h"

enum { MODEL_MOST_DIRECTIONS = 20000, MODEL_FEWEST_TAPS = 32 };

typedef struct {
    const Method *method;
    char *recipe;
    char *dataset, *credit, *licence; // the dataset's name and notice, a line each
    char *changes; // what was resampled or interpolated for training; may be empty
    char *data_sha256;
    GPtrArray *subject_ids; // of strings
    double rate_hz;
    size_t taps;
    GArray *directions; // of Direction
    bool has_ear[EAR_COUNT];
    unsigned epochs;
    uint64_t seed;
    MeasurementSet measurements;          // all that the model uses
    InputRange ranges[MEASUREMENT_COUNT]; // of those, among its subjects
} ModelRecord;

// A model's weights come in parts: one if the method is pooled, else a network for each direction
// and ear that the model has, direction after direction.
size_t record_part_count(const ModelRecord *record);

typedef struct {
    size_t direction;
    Ear ear;
} Response;

// What a part of an unpooled model estimates.
Response record_part_response(const ModelRecord *record, size_t part);

// As INI text. Equal records give equal bytes.
GBytes *record_encode(const ModelRecord *record);

// Fills a zeroed record, with parts that the pool keeps.
bool record_decode(Pool *pool, GBytes *bytes, int format, ModelRecord *record, GError **error);
