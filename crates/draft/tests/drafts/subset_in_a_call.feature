Feature: Staff
  Scenario: Hiring
    Given the level is 1
    When the manager hires a subset of people
    Then the level should be 2
