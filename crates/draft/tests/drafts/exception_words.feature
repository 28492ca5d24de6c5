Feature: Wording
  Scenario: Neither
    Given neither the door nor the window is open
    When the owner arms the alarm
    Then the alarm should be armed
  Scenario: Unless
    Given the door is open
    When the owner arms the alarm
    Then the alarm should be disarmed unless the override is on
  Scenario: About
    Given the level is 5
    When the owner pours 2
    Then the level should be about 7
  Scenario: Not more
    Given the level is not above 5
    When the owner pours 2
    Then the level should not exceed 7
  Scenario: Almost
    Given the tank is almost full
    When the owner pours 2
    Then the alarm should never sound
  Scenario: Except
    Given all valves except valve "V1" are closed
    When the owner drains
    Then only valve "V1" should be open
