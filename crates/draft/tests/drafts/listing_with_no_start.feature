Feature: Triage
  Scenario: Arrive
    Given the queue is "Ann", "Bob"
    When "Cy" arrives
    Then the queue should be "Ann", "Bob", "Cy"
  Scenario: Urgent
    When "Cy" is rushed in
    Then the queue should be "Cy", "Ann", "Bob"
