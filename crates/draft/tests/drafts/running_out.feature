Feature: A word that changes only when a number runs out
  Scenario: Counting down
    Given the oven is cooking
    And the timer is 2 minutes
    When 30 seconds pass
    Then the timer should be 90 seconds

  Scenario: Done
    Given the oven is cooking
    And the timer is 20 seconds
    When 30 seconds pass
    Then the timer should be 0 seconds
    And the oven should be idle
