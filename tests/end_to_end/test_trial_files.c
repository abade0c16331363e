// Reading other people's files of trials: their columns, coordinates and faults.
#include "analysis/trial_file/trial_file.h"
#include "tests/end_to_end/trial_csv.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

static void elevations_are_never_scored_as_level(void) {
    write_text(
        "trials.csv", HEADER
        ",ele_target,responseEle\nS1,own,45,45,0,0\nS1,own,0,170,90,89\nS1,own,90,30,80,85\n");
    const char *mapping =
        "--columns target_elevation_deg=ele_target,response_elevation_deg=responseele";
    earshot_refuses(1, mapping, "score trials.csv");
    earshot_refuses(1, "responseEle looks like elevations",
                    "score trials.csv --columns target_elevation_deg=ele_target");
    const char *csv = earshot_ok("score trials.csv --format csv %s", mapping);
    g_assert_cmpfloat_with_epsilon(cell(csv, "own", "lateral_error_deg"), 2.56, 0.01);
    g_assert_cmpfloat(cell(csv, "own", "front_back_count"), ==, 0);
    csv = earshot_ok("score trials.csv --by elevation --format csv %s", mapping);
    g_assert_cmpfloat(cell(csv, "90,", "abs_error_deg"), ==, 1);
    assert_contains(earshot_ok("score trials.csv --columns target_elevation_deg="),
                    "only azimuth is scored");

    write_text("trials.csv", HEADER ",target_elevation_deg\nS1,own,45,45,30\n");
    earshot_refuses(1, "but the response has none", "score trials.csv");
    write_text("trials.csv",
               HEADER ",target_elevation,response_elevation\nS1,own,45,45,0.52,0.5\n");
    earshot_refuses(1, "column target_elevation: no value is over 1.6", "score trials.csv");
    write_text("trials.csv",
               HEADER ",elevation,used_elevation_deg,elapsed,level\nS1,own,45,45,0,3,2,65\n");
    earshot_ok("score trials.csv");
}

// Scores trials.csv, following the advice that comes of starting with these options.
static const char *score_as_advised(const char *options) {
    g_autofree char *next = g_strdup(options);
    for (int attempt = 0; attempt < 2; attempt++) {
        g_autoptr(Outcome) outcome = earshot("score trials.csv %s", next);
        const char *advice = g_strrstr(outcome->err, "Try --columns ");
        advice = advice ? advice : strstr(outcome->err, "as in --columns ");
        if (strstr(outcome->err, "Try without --columns"))
            *next = '\0';
        if (advice) {
            g_free(next);
            next = g_strndup(strchr(advice, '-'), strcspn(strchr(advice, '-'), "\n"));
        }
    }
    return earshot_ok("score trials.csv --format csv %s", next);
}

static void append_direction(GString *row, const char *axes, double azimuth, double elevation) {
    double a = azimuth * G_PI / 180, e = elevation * G_PI / 180;
    double ahead = cos(a) * cos(e), right = sin(a) * cos(e), up = sin(e);
    const double values[128] = {['a'] = azimuth,
                                ['e'] = elevation,
                                ['c'] = 90 - elevation,
                                ['w'] = fmod(elevation + 360, 360),
                                ['A'] = azimuth + 180,
                                ['E'] = 180 - elevation,
                                ['l'] = asin(right) * 180 / G_PI,
                                ['p'] = atan2(up, ahead) * 180 / G_PI,
                                ['x'] = 2 * ahead,
                                ['y'] = -2 * right,
                                ['z'] = 2 * up};
    for (; *axes; axes++)
        g_string_append_printf(row, ",%.10f", values[(int)*axes]);
}

static void other_coordinates_give_one_result(void) {
    static const double trials[][4] = {
        {25, 35, 28, -15}, {-40, -20, -44, -25}, {15, 50, 160, 45}, {-140, 10, -150, 12}};
    static const char *const files[][3] = {
        {"ae", "target,target_elevation,response,response_elevation", ""},
        {"ac", "target_azimuth,target_colatitude,response_azimuth,response_colatitude", ""},
        {"ac", "t_az,t_zenith,r_az,r_zenith",
         "--columns "
         "target=t_az,target_elevation=t_zenith,response=r_az,response_elevation=r_zenith"},
        {"ac", "target_phi,target_theta,response_phi,response_theta", ""},
        {"ac", "target_theta,target_phi,response_theta,response_phi", ""},
        {"ae", "true_phi,true_theta,judged_phi,judged_theta",
         "--columns target=true_phi,response=judged_phi"},
        {"ae", "TargetYaw,TargetPitch,ResponseYaw,ResponsePitch", ""},
        {"AE", "TargetYaw,TargetPitch,ResponseYaw,ResponsePitch", ""},
        {"aw", "target_azi,target_elv,response_azi,response_elv", ""},
        {"ae", "stim_lon,stim_lat,resp_lon,resp_lat", ""},
        {"ae", "AZ,EL,AZ_resp,EL_resp", ""},
        {"ae", "AZ,EL,AZ_resp,EL_resp", "--columns target=az,response=az_resp"},
        {"ae", "target_az,target_el,az,el", ""},
        {"ae", "yaw,pitch,answer yaw,answer pitch", ""},
        {"ac", "stim_phi,stim_theta,phi,theta", ""},
        {"ae", "target,target_elevation,response,response_elevation", "--columns target_x=east"},
        {"lp", "target,up_1,response,up_2", "--columns target_polar=up_1,response_polar=up_2"},
        {"lp", "target,target_elevation,response,response_elevation",
         "--columns target_polar=target_elevation,response_polar=response_elevation"},
        {"lp", "lat_target,pol_target,lat_response,pol_response", ""},
        {"lp", "lat_target,pol_target,lat_response,pol_response",
         "--columns target=lat_target,response=lat_response"},
        {"lp", "lat_t,pol_t,lat_r,pol_r",
         "--columns target=lat_t,target_elevation=pol_t,response=lat_r,response_elevation=pol_r"},
        {"xyz", "target_x,target_y,target_z,response_x,response_y,response_z", ""},
        {"axyz", "target,target_x,target_y,target_z,response,response_x,response_y,response_z", ""},
        {"xyz", "SrcX,SrcY,SrcZ,RespX,RespY,RespZ", ""},
    };
    const char *clean = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_autoptr(GString) text = g_string_new("participant,method,");
        g_string_append(text, files[i][1]);
        for (size_t k = 0; k < G_N_ELEMENTS(trials); k++) {
            append_direction(g_string_append(text, "\nA,m"), files[i][0], trials[k][0],
                             trials[k][1]);
            append_direction(text, files[i][0], trials[k][2], trials[k][3]);
        }
        write_text("trials.csv", text->str);
        const char *csv = score_as_advised(files[i][2]);
        clean = clean ? clean : csv;
        g_assert_cmpstr(csv, ==, clean);
    }
    g_assert_cmpfloat(cell(clean, "m,", "within_15_pct"), ==, 50);
}

// The expected values are from NumPy.
static void shared_coordinate_files_match(void) {
    static const char *const names[] = {
        "colatitude", "phi-theta",     "yaw-pitch",          "azi-elv",
        "cartesian",  "lateral-polar", "lateral-polar-front"};
    static const char *const columns[] = {"within_15_pct", "abs_error_deg", "lateral_error_deg"};
    static const double values[][3] = {{33.3, 41.4, 4.7}, {75, 13.2, 6.3}};
    const char *folder = data_path("faults");
    for (size_t i = 0; folder && i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_strdup_printf("%s/%s.csv", folder, names[i]),
                        *text = read_text(path);
        write_text("trials.csv", text);
        const char *csv = score_as_advised("");
        bool is_front = g_str_has_suffix(names[i], "front");
        for (size_t k = 0; k < G_N_ELEMENTS(columns); k++)
            g_assert_cmpfloat_with_epsilon(cell(csv, "m,", columns[k]), values[is_front][k], 0.051);
        g_assert_cmpfloat(cell(csv, "m,", "front_back_count"), ==, !is_front);
    }
}

static void no_pair_of_columns_is_passed_over_unnamed(void) {
    write_text("trials.csv", HEADER ",target_range,block,respRange\nA,m,45,50,1,1,2\n");
    assert_contains(earshot_ok("score trials.csv"), "not read: target_range, respRange.");
    write_text("trials.csv", "Reiz Winkel;Reiz Höhe;Antwort Winkel;Antwort Höhe\n45;0;50;0\n");
    assert_contains(earshot_ok("score trials.csv --columns "
                               "participant=,method=,target=reiz_winkel,response=antwort_winkel"),
                    "not read: Reiz Höhe, Antwort Höhe.");
    write_text("trials.csv",
               HEADER ",Durchgang,Sollhöhe,Isthöhe\nA,m,45,50,1,0,0\nA,m,9,9,2,40,-5\n");
    assert_contains(earshot_ok("score trials.csv"), "not read: Sollhöhe, Isthöhe.");
    write_text("trials.csv", HEADER ",Höhe,response_elevation\nA,m,45,50,30,20\n");
    assert_contains(earshot_ok("score trials.csv"), "not read: Höhe.");
    write_text("trials.csv",
               HEADER ",trial,age,level_db,room,id,source_id\nA,m,45,50,30,25,65,12,1,2\n");
    g_assert_null(strstr(earshot_ok("score trials.csv"), "not read"));
    write_text("trials.csv", HEADER ",head_pitch,response_key,start\nA,m,45,50,3,j,2\n");
    g_assert_null(strstr(earshot_ok("score trials.csv"), "not read"));

    write_text("trials.csv", HEADER ",target_elevation,response_elevation\nA,m,45,50,180,170\n");
    earshot_refuses(1, "target_lateral_deg", "score trials.csv");

    // Angles from 0° to 90° could be elevations or colatitudes, so neither is advised.
    write_text("trials.csv", HEADER ",target_theta,response_theta\nA,m,45,50,30,80\n");
    earshot_refuses(1, "=NAME\nFor angles from straight above", "score trials.csv");
}

static void other_programs_rows_are_counted(void) {
    write_text("trials.csv", "\uFEFF" HEADER ",intro.started,\nS1,,,,0.02,\nS1,own,45,50,,\nS1,own,"
                             "-80,None,,\nS1,own,-80,null,,\n,,None,None,3,\n");
    const char *text = earshot_ok("score trials.csv --brief");
    assert_contains(text, "Scored: 1 trial of 1 listener. Left out: 2 unanswered.");
    assert_contains(text, "2 rows with neither target nor response: lines 2, 6.");
}

static void unknown_headings_get_advice_that_works(void) {
    static const char *const files[] = {
        "who,hrtf,azi_target,azi_response\nS1,own,45,50\n",
        "Pilot\nSubject ID;Condition;Response time;Stimulus azimuth (deg);Judged "
        "azimuth\nS1;own;1,5;45;50\n",
        "trial\ttrue_el\ttrue_az\tperceived_el\tperceived_az\n1\t0\t45\t0\t50\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_text("trials.csv", files[i]);
        g_autoptr(Outcome) outcome = earshot("score trials.csv");
        g_assert_cmpint(outcome->status, ==, 1);
        assert_contains(outcome->err, "Try --columns ");
        const char *csv = earshot_ok("score trials.csv --by azimuth --format csv %s",
                                     strstr(outcome->err, "--columns"));
        g_assert_cmpfloat(cell(csv, "45,", "bias_deg"), ==, 5);
    }
}

static void several_files_are_read_as_one(void) {
    g_assert_cmpint(g_mkdir_with_parents("other", 0700), ==, 0);
    write_text("a.csv", "method,target_deg,response_deg\nown,45,50\n");
    write_text("b.tsv", "response_deg\ttarget_deg\tmethod\n130\t45\town\n");
    write_text("other/a.csv", "method,target_deg,response_deg\nown,45,x\n");
    const char *csv = earshot_ok("score a.csv b.tsv --columns participant= --format csv");
    g_assert_cmpfloat(cell(csv, "own", "listeners"), ==, 2);
    g_assert_cmpfloat(cell(csv, "own", "within_15_pct"), ==, 50);
    earshot_refuses(1, "other/a.csv, line 2", "score a.csv other/a.csv --columns participant=");
    write_text("other/a.csv", "method,target_deg,response_deg\nown,45,45\n");
    csv =
        earshot_ok("score a.csv other/a.csv --columns participant= --by participant --format csv");
    g_assert_cmpfloat(cell(csv, "other/a,", "abs_error_deg"), ==, 0);
    earshot_refuses(2, "given twice", "score a.csv ./a.csv --columns participant=");
    earshot_refuses(2, "is read alone", "score a.csv other");
    earshot_refuses(1, "it is the input", "score a.csv b.tsv --out b.tsv");
}

static void an_export_may_hold_ids_that_look_alike(void) {
    write_text("trials.csv", HEADER ",answered_utc\n007,m,45,45,\n007,m,45,45,\n7,m,45,45,\n");
    assert_contains(earshot_ok("score trials.csv"), "007 and 7 count as two listeners");
    write_text("trials.csv", HEADER ",answered_utc\n007,m,45,45,\n7,m,45,45,\n007,m,45,45,\n");
    earshot_refuses(1, "two spellings", "score trials.csv");
}

static void conventions_give_one_result(void) {
    static const char *const files[][2] = {
        {HEADER ",response_time_s\nA,m,-45,-30,1.5\nA,m,135,50.5,2\n", ""},
        {"Pilot\nParticipant;Method;Target (°);Response (°);Response time "
         "(ms)\nA;m;315;330;1500\nA;m;135;50,5;2000\n",
         ""},
        {"who,method,target,az,rt,status\nA,m,45,30,1.5,ok\nA,m,225,−50.5,2,ok\n",
         "--left-positive --columns participant=WHO,response_deg=az,response_time_s=rt,status="},
        {"participant,method,target,answer,answer_ms\nA,m,-45,-30,1500\nA,m,135,50.5,2000\n",
         "--columns response_deg=answer,response_time_s=answer_ms"},
        {"method,target_rad,response_rad,response_time\nm,-0.7854,-0.5236,1.5\nm,2.3562,0.8814,2\n",
         "--columns participant="},
        {HEADER ",response_time_s\nA,m,-0.7854,-0.5236,1.5\nA,m,2.3562,0.8814,2\n",
         "--angles radians"},
    };
    const char *clean = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_text("trials.csv", files[i][0]);
        const char *csv = earshot_ok("score trials.csv --by azimuth --format csv %s", files[i][1]);
        clean = clean ? clean : csv;
        g_assert_cmpstr(csv, ==, clean);
    }
    g_assert_cmpfloat(cell(clean, "-45", "bias_deg"), ==, 15);
    g_assert_cmpfloat(cell(clean, "135", "response_time_s"), ==, 2);
}

static void no_row_is_dropped_silently(void) {
    static const char *const files[][2] = {
        {HEADER "\nA,m,45,45\nA,m,45,left\n", "line 3, column response_deg: 'left'"},
        {HEADER "\nA,m,45,999\n", "line 2, column response_deg: 999° is not between"},
        {HEADER "\nA,m,,45\n", "line 2, column target_deg: the target is missing"},
        {HEADER "\n,m,45,45\n", "line 2, column participant: the cell is empty"},
        {HEADER "\nA,m,0.785,0.7\nA,m,3.142,3\n", "look like radians"},
        {HEADER "\nA,m,45,0.7\nA,m,180,3\n", "column response_deg: no value is over 6.3"},
        {HEADER "\nP1,m,45,45\np1,m,45,45\n", "two spellings of one name"},
        {HEADER "\nZo\u00EB,m,45,45\nZoe\u0308,m,45,45\n", "two spellings of one name"},
        {HEADER "\n007,m,45,45\n7.0,m,45,45\n", "'007' and '7.0'"},
        {HEADER "\nA,own,45,45\nA,own.,45,45\n", "methods 'own' and 'own.'"},
        {HEADER ",response_time\nA,m,45,45,1520\n", "look like milliseconds"},
        {HEADER ",status\nA,m,45,45,ok\n", "--columns status="},
        {HEADER ",simulated\nA,m,45,45,yes\nB,m,45,45,no\n", "never pooled"},
        {HEADER " (turns)\nA,m,45,0.5\n", "unit"},
        {"subject,method,target,response\nA,m,45,45\n", "--columns participant=NAME"},
        {HEADER ",group\nA,m,45,45,x\nA,m,45,45,y\n", "A in the groups 'x' and 'y'"},
        {HEADER ",target_elevation\nA,m,45,45,120\n", "target_colatitude_deg"},
        {"participant,method,target,response_x,response_y,response_z\nA,m,45,1,,0\n",
         "the response give no direction"},
        {"participant,method,target,response_lateral,response_polar\nA,m,45,20,\n",
         "the response give no direction"},
        {HEADER "\n", "no answers to score"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        write_text("trials.csv", files[i][0]);
        earshot_refuses(1, files[i][1], "score trials.csv");
    }
    write_text("trials.csv", HEADER "\nA,m,45,NA\nA,m,45,45\nA,m,45,\n");
    g_autoptr(Outcome) outcome = earshot("score trials.csv --format csv --plot");
    g_assert_cmpfloat(cell(outcome->out, "m,", "trials"), ==, 1);
    g_assert_null(strstr(outcome->out, "Judged"));
    assert_contains(outcome->err, "2 unanswered");
    assert_contains(outcome->err, "lines 2, 4.");
    assert_contains(outcome->err, "Judged azimuth");
}

static void too_long_a_file_is_refused(void) {
    g_autofree char *lines = g_strnfill(MOST_FILE_LINES, '\n');
    g_autofree char *text = g_strconcat(HEADER "\nA,m,45,45", lines, NULL);
    write_text("long.csv", text);
    earshot_refuses(1, "the limit is 12000000 lines", "score long.csv");

    g_autoptr(GString) many = g_string_new(HEADER "\n");
    for (int method = 0; method < MOST_FILE_METHODS; method++)
        g_string_append_printf(many, "A,%d,45,45\n", method);
    write_text("most.csv", many->str);
    earshot_ok("score most.csv --brief");
    write_text("many.csv", g_string_append(many, "A,1.5,45,45\n")->str);
    earshot_refuses(1, "more than 1000 methods", "score many.csv");
}

int main(int argc, char **argv) {
    testing_init(&argc, &argv);
    g_test_add_func("/trial-files/elevations", elevations_are_never_scored_as_level);
    g_test_add_func("/trial-files/coordinates", other_coordinates_give_one_result);
    g_test_add_func("/trial-files/shared-coordinates", shared_coordinate_files_match);
    g_test_add_func("/trial-files/pairs", no_pair_of_columns_is_passed_over_unnamed);
    g_test_add_func("/trial-files/other-rows", other_programs_rows_are_counted);
    g_test_add_func("/trial-files/headings", unknown_headings_get_advice_that_works);
    g_test_add_func("/trial-files/several", several_files_are_read_as_one);
    g_test_add_func("/trial-files/look-alikes", an_export_may_hold_ids_that_look_alike);
    g_test_add_func("/trial-files/conventions", conventions_give_one_result);
    g_test_add_func("/trial-files/faults", no_row_is_dropped_silently);
    g_test_add_func("/trial-files/limit", too_long_a_file_is_refused);
    return testing_run();
}
