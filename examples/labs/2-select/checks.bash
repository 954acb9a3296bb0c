# Lab 2: First behaves under every schedule. All the times are on a seeded run's virtual clock.
build first.gl
answer=$(between 1000 9999)
limited golet run --seed 1 exercise -answer "$answer" || fail "the run with --seed 1 failed" err
prints "$answer"
schedules exercise -answer "$answer"
