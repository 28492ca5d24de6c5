Feature: Alarm list
  Scenario: Raise
    Given "Fire" is in the active alarms
    When alarm "Fire" is cleared
    Then "Fire" should not be in the active alarms
