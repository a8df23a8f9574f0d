package dev.proxychain.proxy.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TimerWheelTest {
  private long now = -12_345;
  private final TimerWheel wheel = new TimerWheel(() -> now);

  private final class Alarm extends TimerWheel.Timer {
    final List<Long> rang = new ArrayList<>();
    Runnable then = () -> {};

    @Override
    protected void fire() {
      rang.add(now);
      then.run();
    }
  }

  @Test
  void eachTimerFiresOnceNeverEarlyAndWithinATickEvenAfterSeveralTurns() {
    var random = new Random(17);
    Map<Alarm, Long> due = new HashMap<>();
    for (int n = 0; n < 2000; n++) {
      var alarm = new Alarm();
      wheel.start(alarm, random.nextInt(1000));
      long delay = random.nextInt(200_000);
      wheel.start(alarm, delay);
      due.put(alarm, now + delay);
    }

    for (long end = now + 300_000; now < end; now++) {
      wheel.advance();
    }

    due.forEach(
        (alarm, at) ->
            assertThat(alarm.rang)
                .singleElement()
                .matches(rang -> rang >= at && rang <= at + TimerWheel.TICK_MILLIS));
  }

  @Test
  void timerThatFiresCanStopAnotherThatIsDueWithIt() {
    var one = new Alarm();
    var other = new Alarm();
    one.then = () -> other.stopTimer();
    other.then = () -> one.stopTimer();
    wheel.start(one, 100);
    wheel.start(other, 100);

    now += 1000;
    wheel.advance();

    assertThat(one.rang.size() + other.rang.size()).isEqualTo(1);
  }

  @Test
  void timerThatThrowsCostsTheOthersOnlyATick() {
    List<Alarm> alarms = List.of(new Alarm(), new Alarm(), new Alarm());
    alarms.forEach(alarm -> wheel.start(alarm, 100));
    alarms.get(1).then =
        () -> {
          throw new IllegalStateException("broken on purpose");
        };

    now += 1000;
    assertThatThrownBy(wheel::advance).hasMessage("broken on purpose");
    wheel.advance();

    assertThat(alarms).allMatch(alarm -> alarm.rang.size() == 1);
  }
}
