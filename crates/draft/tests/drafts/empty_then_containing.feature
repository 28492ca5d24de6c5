Feature: Alarm list
  Scenario: Raise
    Given the list is empty
    When I add task "Fire"
    Then the list should contain "Fire"
