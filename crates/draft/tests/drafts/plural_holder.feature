Feature: Alarm list
  Scenario: Raise
    Given the active alarms are empty
    When alarm "HI" is raised
    Then the active alarms should contain "HI"
  Scenario: Acknowledge
    Given the active alarms contain "HI"
    When the operator acknowledges alarm "HI"
    Then the active alarms should not contain "HI"
    And the acknowledged alarms should contain "HI"
