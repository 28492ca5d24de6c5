Feature: Infusion pump
  Background:
    Given the maximum rate is 120 ml/h
  Scenario: Nurse sets a safe rate
    Given the pump is idle
    When the nurse sets the rate to 80 ml/h
    Then the rate should be 80 ml/h
  Scenario: Nurse sets an unsafe rate
    Given the pump is idle
    And the rate is 10 ml/h
    When the nurse sets the rate to 150 ml/h
    Then the change should be rejected
    And the rate should be 10 ml/h
  Scenario: Start
    Given the pump is idle
    And the rate is 50 ml/h
    When the nurse starts the pump
    Then the pump should be running
  Scenario: Cannot start at zero
    Given the pump is idle
    And the rate is 0 ml/h
    When the nurse starts the pump
    Then the pump should be idle
    And the alarm should sound
