package dev.tarn.server.http;

import dev.tarn.core.Lakehouse;
import dev.tarn.server.auth.Authenticator;

/** What all of a server's endpoints share. */
record Services(
    Lakehouse lakehouse,
    Authenticator authenticator,
    FailedSignIns failedSignIns,
    Workers workers,
    Streams streams,
    Bodies bodies,
    AnswerCache answers,
    Metrics metrics) {}
