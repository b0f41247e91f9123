package dev.tarn.server.job;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.tarn.api.error.TarnException;
import dev.tarn.api.job.JobState;
import dev.tarn.core.jobs.JobQueue;
import dev.tarn.core.jobs.Pace;
import dev.tarn.core.jobs.Prompts;
import dev.tarn.core.jobs.Scheduler;
import dev.tarn.engine.job.Checkup;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The thread that follows the change log, and gives each free worker a job or else a check. It ends
 * when there is no policy and no job.
 */
final class Foreman implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Foreman.class);
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final int TICKS_FOR_POLICIES = 30;
  private static final Duration LAST_WORDS = Duration.ofSeconds(5);

  private final ServerJobs.Parts parts;
  private final JobQueue queue;
  private final Scheduler scheduler;
  private final Prompts prompts;
  private final JobWorkers workers;
  private final JobMetrics metrics;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          new ThreadFactoryBuilder().setNameFormat("tarn-jobs-%d").setDaemon(true).build());
  private final Semaphore free;
  private final Semaphore nudges = new Semaphore(0);
  private final Set<JobRun> runs = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;
  private boolean awake;
  private boolean rung;

  // These belong to the loop.
  private boolean recovered;
  private boolean hasPolicies;

  Foreman(ServerJobs.Parts parts) {
    this.parts = parts;
    Pace pace = new Pace(parts.settings().quiet(), parts.settings().backoff());
    queue = parts.lakehouse().jobQueue(pace);
    scheduler = parts.lakehouse().scheduler(pace);
    prompts = parts.lakehouse().prompts();
    workers = new JobWorkers(parts.port(), parts.settings().limits());
    metrics = new JobMetrics();
    free = new Semaphore(parts.settings().limits().workers());
    parts.metrics().add(workers.metrics());
    parts.metrics().add(metrics);
  }

  synchronized boolean isAwake() {
    return awake;
  }

  synchronized void wake() {
    rung = true;
    nudges.release();
    if (!awake) {
      awake = true;
      threads.execute(this::loop);
    }
  }

  /** What runs is given back, for the next start or another node. */
  @Override
  public void close() {
    closed = true;
    nudges.release();
    runs.forEach(JobRun::release);
    workers.close();
    threads.shutdown();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, LAST_WORDS)) {
      LOG.warn("Some jobs could not be given back, and will run again once their leases are over");
    }
  }

  private void loop() {
    for (long tick = 0; !closed; tick++) {
      try {
        if (!step(takeRing() || tick % TICKS_FOR_POLICIES == 0) && fallAsleep()) {
          return;
        }
      } catch (TarnException | RejectedExecutionException e) {
        if (!closed) {
          LOG.warn("Jobs have to wait: {}", e.getMessage());
        }
      } catch (RuntimeException e) {
        LOG.error("Scheduling has failed, and will be tried again", e);
      }
      if (Uninterruptibles.tryAcquireUninterruptibly(nudges, TICK)) {
        nudges.drainPermits();
      }
    }
  }

  /** Returns whether there may be more to do. */
  private boolean step(boolean afresh) {
    parts.lakehouse().peers().await();
    if (!recovered) {
      queue.recover();
      recovered = true;
    }
    if (afresh) {
      hasPolicies = scheduler.hasPolicies();
    }
    if (hasPolicies && prompts.follow()) {
      nudges.release();
    }
    while (!closed && free.availablePermits() > 0) {
      Optional<JobQueue.Claim> claim = queue.take();
      if (claim.isPresent()) {
        start(() -> run(claim.get()));
      } else if (hasPolicies && scheduler.isDue()) {
        scheduler.take().ifPresent(check -> start(() -> check(check)));
      } else {
        break;
      }
    }
    List<JobState> states = queue.unfinished();
    metrics.queued(states.stream().filter(JobState.QUEUED::equals).count());
    return hasPolicies || !states.isEmpty();
  }

  private void start(Runnable work) {
    free.acquireUninterruptibly();
    threads.execute(
        () -> {
          try {
            work.run();
          } catch (TarnException e) {
            LOG.warn(
                "The end of a job could not be recorded, so it will run again: {}", e.getMessage());
          } catch (RuntimeException e) {
            LOG.error("A job has failed unexpectedly", e);
          } finally {
            free.release();
            nudges.release();
          }
        });
  }

  private void run(JobQueue.Claim claim) {
    JobRun run = new JobRun(parts, queue, workers, claim);
    runs.add(run);
    try {
      if (closed) {
        run.release();
      }
      run.run().ifPresent(state -> metrics.ended(claim.body().task(), state));
    } finally {
      runs.remove(run);
    }
  }

  private void check(Scheduler.Check check) {
    metrics.checked();
    try {
      Checkup found = workers.check(scheduler.target(check), check);
      scheduler.checked(check, found.needed(), found.next());
    } catch (TarnException e) {
      if (closed) {
        scheduler.release(check);
      } else {
        scheduler.failed(check, e);
      }
    }
  }

  private synchronized boolean takeRing() {
    boolean was = rung;
    rung = false;
    return was;
  }

  private synchronized boolean fallAsleep() {
    awake = rung;
    return !awake;
  }
}
