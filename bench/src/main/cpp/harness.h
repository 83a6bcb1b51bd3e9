// The measurement that the peers share. It mirrors GroupTask.java step for step.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// Each case is "bytes:calls:warmUps:samples". Rank 0 prints "operation bytes millis..." for each operation and case.
// A Peer has rank, size, prepare, barrier, allReduce, broadcastAndReduce and maximum.
template <typename Peer>
void measure(Peer& peer, int caseCount, char** cases) {
  for (int c = 0; c < caseCount; c++) {
    long bytes;
    int calls, warmUps, samples;
    if (std::sscanf(cases[c], "%ld:%d:%d:%d", &bytes, &calls, &warmUps, &samples) != 4) {
      std::fprintf(stderr, "Not a case: %s\n", cases[c]);
      std::exit(2);
    }
    std::vector<double> values(bytes / sizeof(double));
    peer.prepare(values);
    for (bool all : {true, false}) {
      std::vector<double> millis(samples);
      for (int sample = -warmUps; sample < samples; sample++) {
        for (size_t i = 0; i < values.size(); i++) {
          values[i] = (i & 1023) + 1 + peer.rank;
        }
        peer.barrier();
        auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < calls; call++) {
          all ? peer.allReduce(values) : peer.broadcastAndReduce(values);
        }
        std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - start;
        millis[std::max(sample, 0)] = elapsed.count() / calls;
        peer.barrier();
        double growth = std::pow(peer.size, calls);
        double meanRank = all ? (peer.size - 1) / 2.0 : 0;
        for (size_t i = 0; i < values.size() && (all || peer.rank == 0); i++) {
          if (values[i] != ((i & 1023) + 1 + meanRank) * growth) {
            std::fprintf(stderr, "Element %zu is wrong on rank %d\n", i, peer.rank);
            std::exit(1);
          }
        }
      }
      peer.maximum(millis);
      if (peer.rank == 0) {
        std::printf("%s %ld", all ? "allreduce" : "broadcast+reduce", bytes);
        for (double each : millis) {
          std::printf(" %.6f", each);
        }
        std::printf("\n");
      }
    }
  }
}
